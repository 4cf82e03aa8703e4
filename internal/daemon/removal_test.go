package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// precious is a shell function that makes a commit, and notes it as one that must outlast the worktree.
const precious = `precious() { echo "$1" >"$1"; git add "$1"; git commit -qm "$1"; git rev-parse HEAD >>"$HOME/precious"; }; `

// reachable is every commit that a ref leads to, in any repository of the fleet's HOME.
func reachable(f *sandbox.Fleet) string {
	return f.Shell(f.Dir, `find . -name objects -type d -prune | while read -r objects; do git --git-dir="${objects%/*}" --work-tree=. rev-list --all; done`)
}

func checkPreciousKept(f *sandbox.Fleet) {
	f.T.Helper()
	noted, _ := os.ReadFile(filepath.Join(f.Dir, "precious"))
	mentions(f.T, reachable(f), strings.Fields(string(noted))...)
}

// fingerprint is all that a refusal must leave as it is: every file in some folders, git's own too.
func fingerprint(f *sandbox.Fleet, dirs ...string) (all string) {
	for _, dir := range dirs {
		all += f.Shell(dir, `find . -name objects -prune -o -type f ! -name index -exec cksum {} + -o -print | sort`)
	}
	return all
}

func keptOf(kind api.KeptKind, removal api.Removal) (names []string) {
	for _, kept := range removal.Kept {
		if kept.Kind == kind {
			names = append(names, kept.Name)
		}
	}
	return names
}

// withSubmodule is a repository that has the submodule lib, ignores build/, and has settings that hide work.
func withSubmodule(f *sandbox.Fleet) string {
	repo := f.Repository("repo")
	f.Submodule(repo, "lib")
	f.Shell(repo, `echo build/ >>.git/info/exclude; git config submodule.lib.ignore all
		git config --global status.showUntrackedFiles no; git config --global diff.ignoreSubmodules all; git config --global log.date relative`)
	return repo
}

func TestWhatWouldBeLostHoldsARemovalBackAndForceKeepsItsCommits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ work, words string }{
		"staged only":       {`echo staged >README; git add README; git show HEAD:README >README`, "uncommitted changes (README)"},
		"assume-unchanged":  {`git update-index --assume-unchanged README; echo edit >>README`, "uncommitted changes (README)"},
		"skip-worktree":     {`git update-index --skip-worktree README; echo edit >>README`, "uncommitted changes (README)"},
		"detached":          {`git checkout -q --detach; precious a`, "is not merged into main"},
		"another branch":    {`git checkout -qb other; precious a`, "is not merged into main"},
		"no commit yet":     {`git checkout -q --detach; precious a; git checkout -q --orphan new`, "uncommitted changes"},
		"a ref of its own":  {`precious a; git update-ref refs/worktree/mine HEAD; git reset -q --hard main`, "refs/worktree/mine"},
		"bisection":         {`git bisect start`, "a bisection in progress"},
		"merge":             {`precious a; git reset -q --hard main; git merge -q --no-ff --no-commit -s ours ORIG_HEAD`, "a merge in progress"},
		"locked":            {`git worktree lock --reason "on a stick" .`, "a lock (on a stick)"},
		"git at work":       {`: >"$(git rev-parse --git-path index.lock)"`, "index.lock"},
		"folder gone":       {`git checkout -q --detach; precious a; rm -rf "$PWD"`, "is not merged into main"},
		"staged and gone":   {`echo staged >new; git add new; rm -rf "$PWD"`, "uncommitted changes (new)"},
		"no .git":           {`rm .git; echo draft >new`, "untracked files (new)"},
		"edited copy":       {`echo KEY=2 >.env`, "edits to files of worktrees.copy (.env)"},
		"submodule's edit":  {`echo edit >>lib/README`, "uncommitted changes (lib/README)"},
		"submodule's file":  {`echo draft >lib/new`, "untracked files (lib/new)"},
		"submodule's stash": {`cd lib; echo edit >>README; git stash -q; git rev-parse stash >>$HOME/precious; echo more >>README; git stash -q`, "submodule lib that exist nowhere else"},
		"submodule's branch": {
			`cd lib; git checkout -qb fix; precious a; git checkout -q -`, "submodule lib that exist nowhere else",
		},
		"submodule's tag": {`cd lib; precious a; git tag v1; git checkout -q HEAD^`, "submodule lib that exist nowhere else"},
		"submodule with no log": {
			`cd lib; git config core.logAllRefUpdates false; rm -r "$(git rev-parse --git-path logs)"; precious a; git tag v1; git checkout -q HEAD^`, "submodule lib that exist nowhere else",
		},
		"submodule, merged by hand": {
			`(cd lib; precious a); git update-index --add lib; git commit -q --allow-empty -m lib; git -C $HOME/repo merge -q "$(git rev-parse HEAD)"`, "submodule lib that exist nowhere else",
		},
		"submodule that is gone": {
			`git submodule -q add $HOME/repo-lib new; (cd new; precious a); git reset -q --hard; rm -rf new`, "submodule new that exist nowhere else",
		},
		"empty submodule's file": {`rm -rf lib; mkdir lib; echo draft >lib/new`, "untracked files (lib/)"},
		"autostash": {
			`echo edit >>README; GIT_SEQUENCE_EDITOR="echo break >" git rebase -qi --autostash HEAD
			cat "$(git rev-parse --git-path rebase-merge/autostash)" >>$HOME/precious`, "a rebase in progress",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			repo := withSubmodule(f)
			f.Write(filepath.Join(repo, ".env"), "KEY=1\n")
			f.Configure("worktrees.copy = ['.env']")
			s := endedIn(f, repo, "work")
			f.Shell(s.Dir, precious+c.work)

			before := fingerprint(f, repo, filepath.Dir(s.Dir))
			f.Refused(c.words, "session", "remove", "work")
			equal(t, fingerprint(f, repo, filepath.Dir(s.Dir)), before)
			losses := api.DescribeLosses(sandbox.JSON[api.WorktreeDetail](f, "worktree", "show", "work").Losses)
			removed := sandbox.JSON[api.RemovedSession](f, "session", "remove", "work", "--force")
			equal(t, api.DescribeLosses(removed.GivenUp), losses)
			equal(t, fmt.Sprint(onDisk(s.Dir), len(worktrees(f)), checkouts(f, repo)), "false 0 1")
			checkPreciousKept(f)
		})
	}
}

func TestWhatIsNoLossHoldsNoRemovalBack(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		work string
		refs int
	}{
		"ignored files":        {`mkdir -p build/cache; echo 1 >build/cache/out; chmod -R a-w build; echo 2 >test.log; touch .env`, 0},
		"unedited and quiet":   {`git update-index --assume-unchanged README; touch README; git update-index --skip-worktree .gitignore`, 0},
		"a build's clone":      {`git -C $HOME/repo-lib tag v1; git clone -q --depth 1 -b v1 file://$HOME/repo-lib build/dep; git clone -q --mirror $HOME/repo-lib build/cache`, 0},
		"a tracked repository": {`git clone -q --bare . fixture; touch fixture/refs/.keep; git -C fixture remote remove origin; git add -f fixture; precious a; git -C $HOME/repo merge -q "$(git rev-parse HEAD)"`, 0},
		"a stash":              {`echo edit >>README; git stash -q; git rev-parse stash >>$HOME/precious`, 0},
		"pushed submodule":     {`cd lib; git checkout -qb fix; precious a; git push -q origin fix; git checkout -q -`, 0},
		"base renamed":         {`precious a; git -C $HOME/repo merge -q "$(git rev-parse HEAD)"; git branch -m main trunk`, 0},
		"left behind":          {`git checkout -q --detach; precious a; precious b; git checkout -q -`, 1},
		"reset away":           {`precious a; git reset -q --hard main; precious b; git reset -q --hard main`, 2},
		"reverted":             {`precious a; git revert --no-edit HEAD`, 1},
		"squashed":             {`precious a; precious b; tip=$(git rev-parse HEAD); cd $HOME/repo; git merge -q --squash $tip; git commit -qm both`, 1},
		"left in submodule":    {`cd lib; precious a; git checkout -q HEAD^`, 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			repo := withSubmodule(f)
			f.Write(filepath.Join(repo, ".env"), "KEY=1\n")
			f.Configure("[worktrees]\ncopy = ['.env']")
			s := endedIn(f, repo, "work")
			f.Shell(s.Dir, precious+c.work)
			mentions(t, f.Run("worktree", "show", "work"), "Nothing would be lost", ".env")
			removed := sandbox.JSON[api.RemovedSession](f, "session", "remove", "work")
			equal(t, fmt.Sprint(len(removed.GivenUp), len(removed.Kept), len(keptOf(api.KeptRef, removed.Removal))), fmt.Sprint(0, c.refs, c.refs))
			equal(t, f.Shell(filepath.Dir(s.Dir), "ls -A")+f.Git(repo, "branch", "--list", "director/*"), "")
			checkPreciousKept(f)
		})
	}
}

func TestNotEvenForceDeletesAnotherCheckout(t *testing.T) {
	f := newFleet(t)
	repo := withSubmodule(f)
	s := endedIn(f, repo, "work")
	f.Shell(s.Dir, precious+`
		git worktree add -qb sub build/deep/linked
		git init -q build/new; (cd build/new; precious a)
		git clone -q $HOME/repo-lib build/edited; echo edit >>build/edited/README
		git clone -q $HOME/repo-lib build/amended; (cd build/amended; precious b; git reset -q --hard HEAD^)
		git init -q --bare build/bare; git -C build/new push -q ../bare HEAD:refs/heads/a
		git init -q lib/in.log; echo draft >lib/in.log/draft
		echo output >build/deep/out`)
	nested := []string{"build/amended", "build/bare", "build/deep/linked", "build/edited", "build/new", "lib/in.log"}
	for i, path := range nested {
		nested[i] = filepath.Join(s.Dir, path)
	}
	before := fingerprint(f, nested...)
	f.Refused("checkouts that Director did not make (build/amended, build/bare", "session", "remove", "work")

	removed := sandbox.JSON[api.RemovedSession](f, "session", "remove", "work", "--force")
	equal(t, slices.Equal(keptOf(api.KeptCheckout, removed.Removal), nested), true)
	equal(t, fingerprint(f, nested...), before)
	equal(t, f.Git(nested[2], "branch", "--show-current"), "sub")
	equal(t, onDisk(s.Dir, "README") || onDisk(s.Dir, "build", "deep", "out"), false)
}

func TestAWorktreeThatWasMovedIsNoLongerDirectors(t *testing.T) {
	f := newFleet(t)
	repo, moved := f.Repository("repo"), filepath.Join(f.Dir, "moved")
	s := endedIn(f, repo, "work")
	f.Git(repo, "worktree", "move", s.Dir, moved)
	mentions(t, f.Run("session", "remove", "work", "--force"), "the branch "+s.Branch)
	equal(t, f.Git(moved, "status", "--short", "--branch"), "## "+s.Branch)
}

func TestForceSaysWhatItGaveUpAndKept(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	s := f.Spawn(repo, "--worktree", "--name", "work")
	f.Commit(s.Dir, "done", "1\n")
	f.Git(s.Dir, "checkout", "--detach")
	detached := fleet.Commit(f.Commit(s.Dir, "more", "2\n"))
	f.Write(filepath.Join(s.Dir, "draft\x1b[2J"), "")
	ref := "refs/director/kept/" + filepath.Base(s.Dir) + "/" + detached.Short()
	said := f.Run("worktree", "remove", "work", "--force")
	mentions(t, said, "Given up:", "untracked files (draft)", `the folder of session "work"`, "Kept:", "the branch "+s.Branch, ref)
	equal(t, f.Git(repo, "rev-parse", ref), string(detached))
	f.Refused("no worktree that Director made", "worktree", "show", "work")
}

func TestABranchStaysWhileItIsAnotherWorktreesBase(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	manager := endedIn(f, repo, "manager")
	worker := endedIn(f, manager.Dir, "worker")
	mentions(t, f.Run("session", "remove", "manager"), "the branch "+manager.Branch)
	equal(t, f.Git(repo, "rev-parse", manager.Branch), f.Git(worker.Dir, "rev-parse", "HEAD"))
	equal(t, worktrees(f)[0].Origin, repo)
}

// holdRemoval stops a removal in the survey that it takes under its lock.
func holdRemoval(f *sandbox.Fleet, dir string) (reached, release func()) {
	lock := f.Git(dir, "rev-parse", "--path-format=absolute", "--git-path", "index.lock")
	hold := f.Write("hold", "#!/bin/sh\nif grep -qs Director '"+lock+"'; then\n"+holding+"fi\nexec cat\n")
	f.Shell(dir, `git config filter.hold.clean `+hold+`; echo 'README filter=hold' >"$(git rev-parse --git-path info/attributes)"; touch -t 200101010000 README`)
	return func() { awaitFile(f, "reached") }, func() { f.Write("go", "") }
}

func TestNothingEntersAWorktreeThatIsBeingRemoved(t *testing.T) {
	f := newFleet(t)
	s := endedIn(f, f.Repository("repo"), "work")
	reached, release := holdRemoval(f, s.Dir)
	removal := inBackground(f, "session", "remove", "work")
	reached()
	f.Refused("is being removed", "session", "restart", "work")
	f.Refused("is being removed", "session", "spawn", s.Dir)
	mentions(t, f.Shell(s.Dir, "! git commit --allow-empty -m late"), "index.lock")
	f.Write(filepath.Join(s.Dir, "late"), "written after the first look\n")
	release()
	mentions(t, removal().Stderr, "untracked files (late)")
	f.Run("session", "restart", "work")
	f.Git(s.Dir, "add", "late")
}

func TestARemovalThatWasCutOffLeavesAWorktreeThatWorks(t *testing.T) {
	f := newFleet(t)
	s := endedIn(f, f.Repository("repo"), "work")
	reached, release := holdRemoval(f, s.Dir)
	removal := inBackground(f, "session", "remove", "work")
	reached()
	f.KillDaemon()
	release()
	equal(t, removal().Status, 1)
	sandbox.Eventually(t, func() error {
		if restart := f.Try("session", "restart", "work"); restart.Status != 0 {
			return fmt.Errorf("%s", restart.Stderr)
		}
		return nil
	})
	f.Commit(s.Dir, "more", "1\n")
}

func TestAWorktreeThatGoesWhileItIsLookedAtKeepsNoSession(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"session prune", "mission finish shed --yes"} {
		t.Run(command, func(t *testing.T) {
			// Only a survey asks for those refs.
			f := wrapGit(newFleet(t), "case $* in *refs/bisect*) if rm $HOME/hold 2>/dev/null; then\n"+holding+"fi; esac")
			f.Run("mission", "create", "shed")
			s := endedIn(f, f.Repository("repo"), "work", "--mission", "shed")
			f.Write("hold", "")
			clearing := inBackground(f, strings.Fields(command)...)
			awaitFile(f, "reached")
			f.Run("worktree", "remove", s.Dir)
			f.Write("go", "")
			if said := clearing(); len(list(f)) > 0 {
				t.Fatalf("the session stays: %+v", said)
			}
		})
	}
}

func TestOfARemovalAndARestartOnlyOneHappens(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	for i := range 6 {
		name := fmt.Sprint("s", i)
		s := f.Spawn(repo, "--worktree", "--name", name, "--", "cat")
		f.Run("session", "stop", name)
		var removal, restart sandbox.Result
		var both sync.WaitGroup
		both.Go(func() { removal = f.Try("session", "remove", name, fmt.Sprint("--force=", i%2 == 0)) })
		both.Go(func() { restart = f.Try("session", "restart", name) })
		both.Wait()
		equal(t, removal.Status+restart.Status, 1)
		equal(t, onDisk(s.Dir, "README"), restart.Status == 0)
	}
}

func TestAHalfMadeWorktreeInWhichSomeoneHasWorkedIsKept(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	reached, release := holdAt(f, repo, "post-checkout", "echo work >draft")
	spawn := inBackground(f, "session", "spawn", repo, "--worktree")
	reached()
	f.KillDaemon()
	release()
	spawn()
	w := worktrees(f)[0]
	sandbox.Eventually(t, func() error {
		if !strings.Contains(contents(f, f.Home.Log()), "keeping a worktree") {
			return fmt.Errorf("the daemon has not looked at %s", w.Path)
		}
		return nil
	})
	equal(t, contents(f, w.Path, "draft"), "work\n")
}
