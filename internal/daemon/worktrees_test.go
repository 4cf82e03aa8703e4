package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func onDisk(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func contents(f *sandbox.Fleet, path ...string) string {
	f.T.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(f.T, err)
	return string(data)
}

func mentions(t testing.TB, text string, all ...string) {
	t.Helper()
	for _, words := range all {
		if !strings.Contains(text, words) {
			t.Fatalf("%q is not in:\n%.3000s", words, text)
		}
	}
}

func worktrees(f *sandbox.Fleet) []api.Worktree {
	return sandbox.JSON[[]api.Worktree](f, "worktree", "list")
}

// checkouts counts those that git knows of, with the main one.
func checkouts(f *sandbox.Fleet, repo string) int {
	return strings.Count(f.Git(repo, "worktree", "list"), "\n") + 1
}

func branches(f *sandbox.Fleet, repo string) string {
	return f.Git(repo, "branch", "--format=%(refname:short)")
}

// endedIn is a session that has ended, and the worktree that was made for it.
func endedIn(f *sandbox.Fleet, repo, name string, flags ...string) api.Session {
	f.T.Helper()
	f.Spawn(append(append([]string{repo, "--worktree", "--name", name}, flags...), "--", "true")...)
	return f.AwaitState(name, fleet.Exited)
}

func TestAWorktreeHasItsOwnBranchAndFolder(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("it's a #{repo}; 日本")
	first := f.Commit(repo, "sub/file", "1\n")
	f.Git(repo, "tag", "v1")
	f.Git(repo, "branch", "old")
	f.Commit(repo, "later", "2\n")

	s := f.With("GIT_DIR=/nowhere").Spawn(filepath.Join(repo, "sub"), "--worktree", "--name", "a.b:c it's")
	equal(t, s.Dir, filepath.Join(s.Worktree, "sub"))
	equal(t, s.Base, "main")
	equal(t, f.Git(s.Dir, "branch", "--show-current"), s.Branch)
	equal(t, strings.HasPrefix(s.Branch, "director/a-b-c-it-s-"), true)
	equal(t, f.Git(s.Dir, "status", "--porcelain")+f.Git(repo, "status", "--porcelain"), "")

	s = f.Spawn(repo, "--branch", "fix/rounding", "--base", "v1")
	equal(t, s.Branch+" "+s.Base+" "+f.Git(s.Dir, "rev-parse", "HEAD"), "fix/rounding v1 "+first)

	s = endedIn(f, repo, "old", "--branch", "old")
	equal(t, f.Git(s.Dir, "rev-parse", "HEAD"), first)
	f.Run("session", "remove", "old")
	mentions(t, branches(f, repo), "old")
}

func TestARefusedSpawnLeavesNoWorktree(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Git(f.Dir, "init", "empty")
	for words, args := range map[string][]string{
		"not in a git repository": {f.Env.Get("TMPDIR")},
		"has no commit":           {"empty"},
		"there is no folder":      {"nowhere"},
		"names no commit":         {repo, "--base", "--all"},
		"name of a branch":        {repo, "--branch", "a..b"},
		"already":                 {repo, "--branch", "main"},
		"no mission matches":      {repo, "--mission", "nothing"},
		"not on your PATH":        {repo, "--", "no-such-program"},
	} {
		f.Refused(words, append([]string{"session", "spawn", "--worktree"}, args...)...)
	}
	equal(t, fmt.Sprint(len(list(f)), len(worktrees(f)), checkouts(f, repo), " ", branches(f, repo)), "0 0 1 main")
}

func TestTenWorktreesAtOnce(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	var spawning sync.WaitGroup
	for range 10 {
		spawning.Go(func() {
			if result := f.Try("session", "spawn", repo, "--worktree", "--name", "same"); result.Status != 0 {
				t.Error(result.Stderr)
			}
		})
	}
	spawning.Wait()
	equal(t, checkouts(f, repo), 11)
	for _, s := range list(f) {
		equal(t, contents(f, s.Dir, "README"), "one\ntwo\nthree\n")
		equal(t, f.Git(s.Dir, "branch", "--show-current"), s.Branch)
	}
}

func TestRemovalIsRefusedUntilNothingWouldBeLost(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Git(repo, "config", "status.showUntrackedFiles", "no")
	s := endedIn(f, repo, "work")
	refused := func(words string) {
		t.Helper()
		f.Refused(words, "session", "remove", "work")
		f.Refused(words, "worktree", "remove", s.Branch)
		equal(t, f.Session("work").Worktree, s.Worktree)
		equal(t, onDisk(s.Dir, "README"), true)
	}

	f.Write(filepath.Join(s.Dir, "notes"), "draft\n")
	refused("untracked files (notes)")
	f.Git(s.Dir, "add", "notes")
	refused("uncommitted changes (notes)")
	f.Commit(s.Dir, "sub/notes", "done\n")
	refused("is not merged into main")
	f.Git(s.Dir, "checkout", "--detach", "main")
	refused("is not merged into main")
	f.Git(repo, "merge", s.Branch)
	detached := f.Commit(s.Dir, "sub/more", "on no branch\n")
	refused("is not merged into main")
	f.Git(repo, "merge", "--no-edit", detached)

	must(t, os.Symlink(filepath.Join(s.Dir, "sub"), filepath.Join(f.Dir, "link")))
	f.Spawn("link", "--name", "guest")
	refused(`session "guest" (2) is in it`)
	f.Run("session", "stop", "guest")
	f.Run("session", "remove", "guest")
	equal(t, onDisk(s.Dir), true)

	f.Run("session", "remove", "work")
	equal(t, fmt.Sprint(onDisk(s.Dir), len(worktrees(f)), checkouts(f, repo), " ", branches(f, repo)), "false 0 1 main")
}

func TestOnlyWhatDirectorMadeIsRemoved(t *testing.T) {
	f := newFleet(t)
	repo, theirs := f.Repository("repo"), filepath.Join(f.Dir, "theirs")
	f.Git(repo, "worktree", "add", theirs)
	for _, dir := range []string{repo, theirs} {
		f.Spawn(dir, "--name", "in", "--", "true")
		f.AwaitState("in", fleet.Exited)
		f.Refused("no worktree that Director made", "worktree", "remove", dir, "--force")
		f.Refused("no worktree that Director made", "worktree", "remove", "in", "--force")
		f.Run("session", "remove", "in", "--force")
		equal(t, onDisk(dir, "README"), true)
	}
}

func TestTheWaysOutOfARefusedRemoval(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")

	s := endedIn(f, repo, "kept")
	commit := f.Commit(s.Dir, "work", "1\n")
	f.Write(filepath.Join(s.Dir, "draft"), "")
	f.Run("session", "remove", "kept", "--keep-worktree")
	equal(t, worktrees(f)[0].Session, "")
	f.Run("worktree", "remove", s.Worktree, "--force")
	equal(t, onDisk(s.Dir), false)
	equal(t, f.Git(repo, "rev-parse", s.Branch), commit)

	s = endedIn(f, repo, "squashed")
	f.Commit(s.Dir, "work", "2\n")
	f.Git(repo, "merge", "--squash", s.Branch)
	f.Commit(repo, "other", "3\n")
	f.Run("session", "remove", "squashed")

	must(t, os.RemoveAll(endedIn(f, repo, "deleted").Dir))
	f.Run("session", "remove", "deleted")
	equal(t, checkouts(f, repo), 1)

	s = endedIn(f, repo, "orphan")
	must(t, os.RemoveAll(repo))
	f.Refused("--force", "session", "remove", "orphan")
	f.Run("session", "remove", "orphan", "--force")
	equal(t, fmt.Sprint(onDisk(s.Dir), len(worktrees(f))), "false 0")
}

// holding is shell lines that say they have been reached, and wait for the file "go".
const holding = "echo >$HOME/reached\nuntil [ -e $HOME/go ] || [ ! -e $HOME ]; do sleep 0.05; done\n"

// inBackground starts Director, and returns the way to wait for it.
func inBackground(f *sandbox.Fleet, args ...string) func() sandbox.Result {
	done := make(chan sandbox.Result, 1)
	go func() { done <- f.Try(args...) }()
	return func() sandbox.Result { return <-done }
}

// holdAt makes a git hook that says it has been reached, and waits for the file "go".
func holdAt(f *sandbox.Fleet, repo, hook, condition string) (reached, release func()) {
	f.Write(filepath.Join(repo, ".git", "hooks", hook), "#!/bin/sh\n"+condition+" || exit 0\n"+holding)
	return func() { awaitFile(f, "reached") }, func() { f.Write("go", "") }
}

func TestAWorktreeThatAKilledDaemonWasMakingIsClearedAway(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	reached, release := holdAt(f, repo, "post-checkout", "true")
	spawn := f.Command("session", "spawn", repo, "--worktree")
	must(t, spawn.Start())
	reached()
	f.KillDaemon()
	release()
	_ = spawn.Wait()
	sandbox.Eventually(t, func() error {
		if left := worktrees(f); len(left) > 0 {
			return fmt.Errorf("left: %v", left)
		}
		return nil
	})
	equal(t, fmt.Sprint(checkouts(f, repo), " ", branches(f, repo)), "1 main")
}

func TestSetupRunsFirstAndIsNoTurn(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Write(filepath.Join(repo, ".env"), "KEY=1\n")
	f.Write(filepath.Join(repo, "deep", "a.log"), "copied\n")
	f.Write(filepath.Join(repo, "untracked.txt"), "")
	f.Configure(`[worktrees]
copy = [".env", "**/*.log", "*.txt"]
setup = """
cat .env; printf '\\a'
until [ -e "$HOME/go" ]; do sleep 0.05; done
echo "$DIRECTOR_CHECKOUT" >>setup.log"""`)
	installToy(f)
	s := f.Spawn(repo, "--worktree", "--agent", "toy", "--name", "toy")
	f.AwaitScreen("toy", "KEY=1")
	f.KillDaemon()
	equal(t, f.Session("toy").State, fleet.Starting)
	equal(t, f.Session("toy").Detail, "setting up its worktree")
	f.Write("go", "")
	f.AwaitState("toy", fleet.Ready)
	equal(t, contents(f, s.Dir, "deep", "a.log"), "copied\n")
	equal(t, onDisk(s.Dir, "untracked.txt"), false)

	f.Run("session", "restart", "toy")
	f.AwaitState("toy", fleet.Ready)
	equal(t, contents(f, s.Dir, "setup.log"), repo+"\n")
}

func TestAFailedSetupIsTriedAgainAndKeepsThePrompt(t *testing.T) {
	f := newFleet(t)
	f.Configure("[worktrees]\nsetup = 'test -e $HOME/go || exit 7'")
	f.Write(filepath.Join(f.Home.Config, "agents", "echo.toml"), "command = ['sh', '-c', 'echo \"$0\" >>$HOME/prompts']\nlaunch.prompt = ['{prompt}']")
	f.Spawn(f.Repository("repo"), "--worktree", "--agent", "echo", "--name", "s", "--prompt", "the task")
	equal(t, *f.AwaitState("s", fleet.Crashed).ExitCode, 7)
	f.AwaitScreen("s", "the set-up failed")
	equal(t, onDisk(f.Dir, "prompts"), false)
	f.Write("go", "")
	f.Run("session", "restart", "s")
	equal(t, awaitFile(f, "prompts"), "the task")
}

func TestARepositoryRunsNothingUntilItIsTrusted(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	spawns := 0
	runs := func() bool {
		spawns++
		s := endedIn(f, repo, "s"+strconv.Itoa(spawns))
		equal(t, s.Untrusted, !onDisk(s.Dir, "ran.log"))
		return !s.Untrusted
	}
	f.Refused("nothing to trust", "worktree", "trust", repo)
	f.Commit(repo, ".director.toml", "\uFEFF[worktrees]\r\nsetup = '''\r\ntouch ran.log\r\n'''\r\n")
	equal(t, runs(), false)
	mentions(t, f.Run("session", "spawn", repo, "--worktree", "--name", "agent"), "director worktree trust")
	f.As(f.Session("agent").ID).Refused("only the person", "worktree", "trust", repo)

	mentions(t, f.Run("worktree", "trust", repo), "touch ran.log")
	f.KillDaemon()
	equal(t, runs(), true)
	f.Commit(repo, ".director.toml", "[worktrees]\nsetup = 'touch ran.log other.log'\n")
	equal(t, runs(), false)
	f.Run("worktree", "trust", repo)
	f.Run("worktree", "trust", repo, "--revoke")
	equal(t, runs(), false)

	f.Commit(repo, ".director.toml", "[worktrees]\nset_up = 'x'\n")
	f.Refused(".director.toml, line 2", "worktree", "trust", repo)
	equal(t, runs(), false)
}
