package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// approvedIn is a run whose author has done what a script does, and which the person has approved.
// Its Reviewer's copy has come and gone, so no git of the daemon's runs the hooks that a test then writes.
func approvedIn(f *sandbox.Fleet, repo, work string, flags ...string) reviewed {
	f.T.Helper()
	run := sandbox.JSON[api.Run](f, append([]string{"workflow", "run", "standalone-with-review", repo, "--prompt", "true"}, flags...)...)
	r := reviewed{f, repo, string(run.ID), f.Session(string(run.Author))}
	f.Shell(r.author.Dir, precious+work+"\ngit add --all; git commit -qm work")
	before := len(worktrees(f))
	f.Run("workflow", "submit", r.id)
	f.Run("workflow", "approve", r.id)
	r.await(func(api.Run) bool { return len(worktrees(f)) == before })
	return r
}

// withLargeFiles is a repository with a filter that works as Git LFS does: a .bin file is stored as
// another text. The filter is a script of the checkout, and first runs $HOME/server if that exists.
func withLargeFiles(f *sandbox.Fleet) string {
	repo := f.Repository("repo")
	f.Write(filepath.Join(repo, "smudge"), "#!/bin/sh\nif [ -e $HOME/server ]; then $HOME/server </dev/null || exit; fi\nexec sed s/^stored://\n")
	f.Shell(repo, `git config filter.large.clean "sed s/^/stored:/"; git config filter.large.required true
		git config filter.large.smudge "if [ -e smudge ]; then ./smudge; else sed s/^stored://; fi"
		echo '*.bin filter=large' >.gitattributes; echo old >z.bin; echo old >gone; echo old >other; git add .; git commit -qm large`)
	return repo
}

const largeWork = `echo new >README; mkdir deep; echo new >deep/added; rm gone; echo new >z.bin`

// standing describes a checkout: its branch, its status, and which version of largeWork's files it has.
func (r reviewed) standing() string {
	return strings.Join(strings.Fields(r.Shell(r.repo, `git branch --show-current; git status --short --ignored; ls .git | grep -e director -e lock || true
		for file in README deep/added gone z.bin; do head -n1 $file 2>/dev/null || echo -; done; git diff-files --name-only`)), " ")
}

const asBefore, asLanded = "one - old old", "new new - new"

func TestALandingThatFailsChangesNothing(t *testing.T) {
	f := newFleet(t)
	r := approvedIn(f, withLargeFiles(f), largeWork)
	r.awaitNoCopy()
	for _, c := range []struct{ spoil, words, mend string }{
		{`printf '#!/bin/sh\nexit 1\n' >$HOME/server; chmod +x $HOME/server`, "smudge filter large failed", `rm $HOME/server`},
		{`printf '#!/bin/sh\n! grep -q refs/heads/main\n' >.git/hooks/reference-transaction; chmod +x .git/hooks/*`, "aborted by", `rm .git/hooks/reference-transaction`},
		{`: >.git/index.lock`, "index.lock", `rm .git/index.lock`},
		{`: >.git/refs/heads/main.lock`, "main.lock", `rm .git/refs/heads/main.lock`},
		{`mkdir deep; echo mine >deep/added; echo deep >.git/info/exclude`, "would be overwritten", `rm -r deep .git/info/exclude`},
		{`ln -s $HOME deep`, "would be overwritten", `rm deep`},
		{`git update-index --assume-unchanged README; echo mine >README`, "told not to see (README)", `git update-index --no-assume-unchanged README; git checkout README`},
		{`git update-index --skip-worktree gone; echo mine >gone`, "told not to see (gone)", `git update-index --no-skip-worktree gone; git checkout gone`},
		{`git merge --no-ff --no-commit -s ours "$(git commit-tree -p HEAD -m side HEAD^{tree})"`, "a merge in progress", `git merge --abort`},
		{`GIT_SEQUENCE_EDITOR="echo break >" git rebase -i HEAD`, "a rebase in progress", `git rebase --abort`},
		{`git worktree add --force $HOME/twin main`, "checked out more than once", `git worktree remove $HOME/twin`},
		{`git branch -m trunk; git tag main`, "the branch main is gone", `git tag -d main; git branch -m main`},
	} {
		f.Shell(r.repo, c.spoil)
		before := fingerprint(f, r.repo) + f.Git(r.repo, "ls-files", "--stage", "-v")
		f.Refused(c.words, "workflow", "land", r.id)
		equal(t, fingerprint(f, r.repo)+f.Git(r.repo, "ls-files", "--stage", "-v"), before)
		f.Shell(r.repo, c.mend)
	}
	f.Write(filepath.Join(r.repo, ".git", "hooks", "post-merge"), "echo \"$1 $(git rev-parse ORIG_HEAD)\" >$HOME/merged\n")
	f.Git(r.repo, "config", "branch.main.mergeOptions", "--no-ff --verify-signatures")
	was := r.main()
	f.Run("workflow", "land", r.id)
	equal(t, r.standing(), "main "+asLanded)
	equal(t, r.main(), string(r.run().Commit))
	equal(t, awaitFile(f, "merged"), "0 "+was)
}

// The moments at which a landing can be held.
func whileFetching(f *sandbox.Fleet, _ string) (reached, release func()) {
	f.Write("server", "#!/bin/sh\n[ ! -e $HOME/reached ] || exit 0\n"+holding)
	return func() { awaitFile(f, "reached") }, func() { f.Write("go", "") }
}

func whileMovingMain(f *sandbox.Fleet, repo string) (reached, release func()) {
	return holdAt(f, repo, "reference-transaction", `[ "$1" = prepared ] && [ ! -e $HOME/reached ] && grep -q refs/heads/main && echo $PPID >$HOME/git.pid`)
}

func TestALandingIsWholeOrAbsentWhateverThePersonDoesMeanwhile(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		before    string
		hold      func(*sandbox.Fleet, string) (reached, release func())
		meanwhile string
		lands     bool
		standing  string
	}{
		"switches branch":       {"", whileFetching, `git switch -qc other`, true, "other " + asBefore},
		"commits":               {"", whileFetching, `git commit -q --allow-empty -m mine`, false, "main " + asBefore},
		"edits a landed file":   {"", whileFetching, `echo mine >README`, false, "main M README mine - old old README"},
		"makes a landed file":   {"", whileFetching, `mkdir deep; echo mine >deep/added`, false, "main ?? deep/ one mine old old"},
		"marks a file":          {"", whileFetching, `git update-index --skip-worktree other; echo mine >other`, true, "main " + asLanded},
		"lands it by hand":      {"", whileFetching, `git merge -q $(git for-each-ref --format='%(refname)' refs/heads/director); precious mine`, true, "main " + asLanded},
		"tries to commit":       {"", whileMovingMain, `! git commit -qam mine; ! git switch -q --detach HEAD^`, true, "main " + asLanded},
		"edits at the last":     {"", whileMovingMain, `echo mine >README`, true, "main M README mine new - new README"},
		"switches to the base":  {`git switch -qc other`, whileMovingMain, `git switch -q main`, true, "main " + asLanded},
		"switches and edits":    {`git switch -qc other`, whileMovingMain, `git switch -q main; echo mine >README`, false, "main M README mine - old old README"},
		"stays on other branch": {`git switch -qc other`, whileMovingMain, `precious mine`, true, "other " + asBefore},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			r := approvedIn(f, withLargeFiles(f), largeWork)
			r.awaitNoCopy()
			f.Shell(r.repo, c.before)
			reached, release := c.hold(f, r.repo)
			land := inBackground(f, "workflow", "land", r.id)
			reached()
			f.Shell(r.repo, precious+c.meanwhile)
			release()
			if result := land(); (result.Status == 0) != c.lands {
				t.Fatalf("%+v", result)
			}
			equal(t, r.standing(), c.standing)
			equal(t, strings.Contains(f.Git(r.repo, "rev-list", "main"), string(r.run().Commit)), c.lands)
			equal(t, r.run().State == fleet.Landed, c.lands)
			checkPreciousKept(f)
		})
	}
}

func TestALandingFinishesWithoutTheDaemon(t *testing.T) {
	f := newFleet(t)
	r := approvedIn(f, withLargeFiles(f), largeWork)
	f.Write(filepath.Join(r.repo, ".git", "hooks", "post-merge"), "echo >$HOME/merged\n")
	reached, release := whileMovingMain(f, r.repo)
	land := inBackground(f, "workflow", "land", r.id)
	reached()
	f.KillDaemon()
	land()
	release()
	awaitFile(f, "merged")
	equal(t, r.standing(), "main "+asLanded)
	r.awaitStage(fleet.Landed)
}

func TestALandingWhoseProcessIsKilledIsSettled(t *testing.T) {
	t.Parallel()
	for verdict, want := range map[string]string{"exit 0": asLanded, "exit 1": asBefore} {
		t.Run(verdict, func(t *testing.T) {
			f := newFleet(t)
			r := approvedIn(f, withLargeFiles(f), largeWork)
			reached, release := whileMovingMain(f, r.repo)
			f.Shell(r.repo, "echo "+verdict+" >>.git/hooks/reference-transaction")
			land := inBackground(f, "workflow", "land", r.id)
			reached()
			lander, err := syscall.Getpgid(awaitProcess(f, "git.pid").PID)
			must(t, err)
			f.Kill(lander)
			release()
			equal(t, land().Status == 0, want == asLanded)
			equal(t, r.standing(), "main "+want)
		})
	}
}

func TestALandingChangesFilesIntoFoldersAndLinks(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Shell(repo, `mkdir -p folder/deep emptied; echo 1 | tee folder/deep/a emptied/a file script 'new
line' >>README; ln -s README link; echo 'README merge=union' >.gitattributes; git add .; git commit -qm shapes`)
	r := approvedIn(f, repo, `rm -r folder emptied file link new*; ln -s script folder; mkdir file link; echo 2 | tee file/a link/a '*' >>README; chmod +x script`)
	f.Shell(repo, `echo 3 >>README; git commit -qam meanwhile; git clone -q . $HOME/twin`)
	f.Run("workflow", "land", r.id)

	twin := filepath.Join(f.Dir, "twin")
	f.Git(twin, "pull", "--ff-only")
	const files = `find . -name .git -prune -o -type f -exec cksum {} + -o -print | sort; test -x script; test -L folder; git status --short`
	equal(t, f.Shell(repo, files), f.Shell(twin, files))
	equal(t, contents(f, repo, "README"), "one\ntwo\nthree\n1\n3\n2\n")
}

func TestALandingBringsItsSubmodulesAlong(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	lib := f.Submodule(repo, "deps/lib")
	f.Submodule(lib, "inner")
	f.Shell(repo, `git submodule update --remote; git submodule update --init --recursive --no-fetch --remote; git commit -qam inner; git config --global submodule.recurse true`)
	extra := f.Repository("extra")
	r := approvedIn(f, repo, `(cd deps/lib; (cd inner; precious a); git add inner; precious b); git submodule -q add `+extra+` extra; (cd extra; precious c)`)
	r.awaitNoCopy()

	inTheWay := f.Write(filepath.Join(repo, "deps", "lib", "inner", "a"), "mine\n")
	const state = `git submodule status --recursive; git status --short; find . -name .git -prune -o -print | sort`
	before := f.Shell(repo, state)
	f.Refused("would be overwritten", "workflow", "land", r.id)
	equal(t, f.Shell(repo, state), before)
	must(t, os.Remove(inTheWay))

	f.Run("workflow", "land", r.id)
	equal(t, f.Shell(repo, `git status --short; cat deps/lib/inner/a deps/lib/b extra/c; git -C extra remote get-url origin`), "a\nb\nc\n"+extra)
	f.Run("session", "stop", string(r.author.ID))
	f.Run("session", "remove", string(r.author.ID))
	checkPreciousKept(f)
}

func TestAReviewerHasTheAuthorsSubmoduleCommitsAndItsCopyGoes(t *testing.T) {
	f := newFleet(t)
	installToy(f)
	repo := f.Repository("repo")
	f.Submodule(repo, "lib")
	run := sandbox.JSON[api.Run](f, "workflow", "run", "standalone-with-review", repo, "--agent", "toy", "--prompt", "Fix lib")
	r := reviewed{f, repo, string(run.ID), f.Session(string(run.Author))}
	f.Commit(filepath.Join(r.author.Dir, "lib"), "fix", "never pushed\n")
	r.submit("total", "1\n")
	reviewer := r.reviewer()
	equal(t, contents(f, reviewer.Dir, "lib", "fix"), "never pushed\n")
	f.As(reviewer.ID).Run("workflow", "approve")
	r.awaitNoCopy()
	equal(t, f.Git(repo, "for-each-ref", "refs/director")+f.Git(filepath.Join(repo, "lib"), "for-each-ref", "refs/director"), "")
}

func TestAVerdictNamesTheCommitThatWasSeen(t *testing.T) {
	r := startReviewed(newFleet(t))
	seen := r.submit("total", "seen\n")
	unseen := r.submit("total", "unseen\n")
	r.Write(filepath.Join(r.author.Dir, "draft"), "uncommitted\n")
	diff := sandbox.JSON[api.Changes](r.Fleet, "session", "diff", "1", "--commit", seen)
	equal(t, fmt.Sprint(diff.FilesChanged, strings.HasSuffix(diff.Patch, "\n+seen\n")), "1 true")
	r.Refused("names no commit", "session", "diff", "1", "--commit", "nothing")

	r.Refused(unseen[:10], "workflow", "approve", r.id, "--commit", seen)
	r.Refused(unseen[:10], "workflow", "reject", r.id, "Wrong.", "--commit", seen[:7])
	for _, bad := range []string{"", "abc", "HEAD"} {
		equal(t, r.Try("workflow", "approve", r.id, "--commit", bad).Status, 2)
	}
	equal(t, r.run().State, fleet.Reviewing)
	r.Run("workflow", "approve", r.id, "--commit", strings.ToUpper(unseen[:7]))
	r.Refused(unseen[:10], "workflow", "land", r.id, "--commit", seen)
	r.Run("workflow", "land", r.id, "--commit", unseen)
	equal(t, r.main(), unseen)
}
