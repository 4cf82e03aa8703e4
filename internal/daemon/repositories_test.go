package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
)

func TestWorkLandsAndIsClearedAwayInEveryKindOfRepository(t *testing.T) {
	t.Parallel()
	// Each script makes $HOME/project from $HOME/source. The checkout is where main is, if anywhere.
	for name, c := range map[string]struct{ script, checkout string }{
		"bare":                 {`git clone --bare source project`, ""},
		"bare below its top":   {`git clone --bare source project/.bare; cd project; echo 'gitdir: .bare' >.git; git worktree add main`, "project/main"},
		"no bare unless named": {`git clone source project; git config --global safe.bareRepository explicit`, "project"},
		"separate git folder":  {`git clone --separate-git-dir store source project`, "project"},
		"a linked worktree":    {`git -C source switch --detach; git -C source worktree add ../project main`, "project"},
		"a submodule":          {`git init super; git -C super submodule add ../source project; ln -s super/project project`, "project"},
		"through links":        {`git clone source real; ln -s real project; mkdir -p disk $DIRECTOR_HOME; ln -s $HOME/disk $DIRECTOR_HOME/worktrees`, "project"},
		"shallow":              {`git clone --depth 1 file://$HOME/source project`, "project"},
		"a tag named main":     {`git clone source project; git -C project tag main HEAD^`, "project"},
		"sha-256":              {`git init -b main --object-format=sha256 project; git -C source fast-export main | git -C project fast-import; git -C project reset --hard`, "project"},
		"split index, CRLF":    {`git config --global core.splitIndex true; git config --global core.autocrlf true; git config --global core.ignoreStat true; git clone source project`, "project"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			f.Commit(f.Repository("source"), "second", "2\n")
			f.Shell(f.Dir, c.script)
			repo := filepath.Join(f.Dir, "project")
			r := approvedIn(f, repo, `test -e second; echo landed >new`, "--base", "main")
			equal(t, r.run().Target, "main")
			f.Run("workflow", "land", r.id)
			equal(t, f.Git(repo, "show", "refs/heads/main:new"), "landed")
			if c.checkout != "" {
				equal(t, f.Shell(filepath.Join(f.Dir, c.checkout), `git status --short --ignored; cat new`), "landed")
			}
			f.Refused("is in it", "worktree", "remove", string(r.author.ID))
			f.Run("session", "stop", string(r.author.ID))
			f.Run("session", "remove", string(r.author.ID))
			equal(t, fmt.Sprint(onDisk(r.author.Dir), f.Git(repo, "for-each-ref", "refs/heads/director", "refs/director")), "false")
		})
	}
}

func TestACheckoutWithASeparateGitFolderIsFoundFromAnotherWorktree(t *testing.T) {
	f := newFleet(t)
	f.Git(f.Dir, "clone", "--separate-git-dir", "store", f.Repository("source"), "project")
	repo := filepath.Join(f.Dir, "project")
	r := approvedIn(f, endedIn(f, repo, "manager").Dir, `echo landed >new`, "--base", "main")
	f.Run("workflow", "land", r.id)
	equal(t, f.Shell(repo, `git status --short; cat new`), "landed")
}

func TestASparseCheckoutStaysSparse(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Shell(repo, `mkdir in out; echo 1 | tee in/a out/a; git add .; git commit -qm folders; git sparse-checkout init --cone; git sparse-checkout set in`)
	r := approvedIn(f, repo, `git sparse-checkout disable; mkdir new; echo 2 | tee in/a out/a new/a`)
	f.Run("workflow", "land", r.id)
	equal(t, f.Shell(repo, `git status --short; cat */a; git show main:out/a main:new/a; ls`), "2\n2\n2\nREADME\nin")

	s := endedIn(f, repo, "work")
	f.Shell(s.Dir, `git sparse-checkout init --cone; git sparse-checkout set in; mkdir out; echo mine >out/a`)
	f.Refused("uncommitted changes (out/a)", "session", "remove", "work")
	must(t, os.RemoveAll(filepath.Join(s.Dir, "out")))
	f.Git(s.Dir, "sparse-checkout", "reapply")
	f.Run("session", "remove", "work")
}

func TestAHookKnowsANewWorktreeAsFromGitItself(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Git(repo, "config", "core.hooksPath", "tracked hooks")
	f.Commit(repo, "tracked hooks/post-checkout", "#!/bin/sh\necho \"$* $GIT_DIR $(cat README)\" >hook.log\n[ ! -e $HOME/broken ]\n")
	f.Shell(repo, `git config core.hooksPath "$PWD/tracked hooks"; git worktree add $HOME/theirs; git config core.hooksPath "tracked hooks"`)
	equal(t, contents(f, endedIn(f, repo, "work").Dir, "hook.log"), contents(f, f.Dir, "theirs", "hook.log"))

	f.Write("broken", "")
	f.Refused("post-checkout hook", "session", "spawn", repo, "--worktree")
	equal(t, len(worktrees(f)), 1)
}

func TestAWorktreeHasTheSubmodulesOfItsCheckoutWithNoNetwork(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	remote := f.Submodule(repo, "deps/a=b c")
	f.Submodule(repo, "unwanted")
	f.Git(repo, "submodule", "deinit", "unwanted")
	f.Commit(filepath.Join(repo, "deps", "a=b c"), "local", "never pushed\n")
	f.Git(repo, "commit", "--all", "--message", "Use it")
	f.Git(repo, "config", "--global", "protocol.file.allow", "user")
	must(t, os.RemoveAll(remote))

	s := endedIn(f, repo, "work")
	const remotes = `cd deps/a*; cat local; git remote -v; git for-each-ref --format='%(refname) %(objectname) %(symref)' refs/remotes`
	equal(t, f.Shell(s.Dir, remotes), f.Shell(repo, remotes))
	equal(t, f.Shell(s.Dir, `git status --short; ls -A unwanted`), "")
	equal(t, strings.Contains(f.Run("session", "remove", "work"), "Kept"), false)
}

func TestASubmoduleThatNoCheckoutHasIsFetchedInTheTerminal(t *testing.T) {
	f := newFleet(t)
	source := f.Repository("source")
	f.Submodule(source, "lib")
	must(t, os.RemoveAll(f.Submodule(source, "vanished")))
	f.Git(f.Dir, "clone", "--bare", source, "bare.git")
	s := f.Spawn("bare.git", "--worktree", "--name", "work", "--", "cat", "lib/README")
	f.AwaitState("work", fleet.Exited)
	mentions(t, f.AwaitScreen("work", "three"), "a submodule was not fetched")
	f.Run("session", "remove", "work")
	equal(t, onDisk(s.Dir), false)
}

func TestACopiedLinkLeadsWhereItDidAndASetupsEditIsNoLoss(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Write("secrets", "KEY=1\n")
	f.Shell(repo, `ln -s ../secrets .env; ln -s README readme.log; echo 1 >port.log`)
	f.Configure("[worktrees]\ncopy = ['.env', '*.log']\nsetup = 'echo 2 >>port.log'")
	s := endedIn(f, repo, "work")
	equal(t, f.Shell(s.Dir, `cat .env port.log; readlink readme.log`), "KEY=1\n1\n2\nREADME")
	f.Run("session", "remove", "work")
	equal(t, contents(f, f.Dir, "secrets"), "KEY=1\n")
}
