package daemon_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// wrapGit puts a git first on the fleet's PATH that runs a script, and then the real one.
func wrapGit(f *sandbox.Fleet, script string) *sandbox.Fleet {
	git, err := exec.LookPath("git")
	must(f.T, err)
	wrapper := f.Write("wrapper/git", "#!/bin/sh\n"+script+"\nexec '"+git+"' \"$@\"\n")
	must(f.T, os.Chmod(wrapper, 0o700))
	return f.With("PATH=" + filepath.Dir(wrapper) + ":" + f.Env.Get("PATH"))
}

// turnOf has a puppet take a turn, in which a script leaves so many lines added, and waits until that is measured.
func turnOf(f *sandbox.Fleet, p *sandbox.Puppet, script string, added int) {
	f.T.Helper()
	p.Become(fleet.Working)
	f.Shell(p.Dir, script)
	p.Become(fleet.Waiting)
	f.Await(string(p.ID), func(s api.Session) bool { return s.Added == added })
}

func awaitCollisions(f *sandbox.Fleet, p *sandbox.Puppet, with ...fleet.SessionID) {
	f.T.Helper()
	f.Await(string(p.ID), func(s api.Session) bool { return slices.Equal(s.CollidesWith.All(), with) })
}

func TestACollisionIsListedAndToldOnceUntilItIsResolved(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Puppet("boss")
	a, b := f.Puppet("a", repo, "--worktree", "--supervisor", "boss"), f.Puppet("b", repo, "--worktree", "--supervisor", "boss")
	turnOf(f, a, "echo a >README; git commit -qam a", 1)
	turnOf(f, b, "echo b >README", 1)
	awaitCollisions(f, a, b.ID)
	awaitCollisions(f, b, a.ID)
	mentions(t, f.Run("session", "show", "a"), "collides with")

	f.KillDaemon()
	turnOf(f, b, "echo b >>README", 2)
	turnOf(f, a, "printf 'one\\ntwo\\nthree\\nfour\\nfive\\nsix\\n' >README", 3)
	turnOf(f, b, "printf 'zero\\none\\ntwo\\nthree\\n' >README", 1)
	awaitCollisions(f, a)
	awaitCollisions(f, b)
	mail := f.Run("message", "inbox", "boss")
	mentions(t, mail, "is in a collision", `"a" (2) and "b" (3)`, "\n  README\n")
	equal(t, strings.Count(mail, "is in a collision"), 1)

	turnOf(f, b, "echo seven >>README", 2)
	awaitCollisions(f, a, b.ID)
	f.Run("session", "stop", "b")
	awaitCollisions(f, a)
}

func TestOnlyATurnsEndRunsGitAndOnlyASharedPathAMerge(t *testing.T) {
	f := wrapGit(newFleet(t), `echo "$*" >>"$HOME/calls.$PPID"`)
	daemonsCalls := func() string { return contents(f, f.Dir, fmt.Sprint("calls.", f.Daemon().PID)) }
	repo := f.Repository("repo")
	a, b, c := f.Puppet("a", repo, "--worktree"), f.Puppet("b", repo, "--worktree"), f.Puppet("c", repo, "--worktree")
	turnOf(f, a, "echo a >README", 1)
	turnOf(f, b, "echo b >b", 1)
	equal(t, strings.Contains(daemonsCalls(), "merge-tree"), false)

	// A daemon that starts knows the paths, and leaves the idle alone whatever else goes on.
	f.KillDaemon()
	outside := f.Puppet("outside")
	outside.Become(fleet.Working)
	outside.Become(fleet.Waiting)
	turnOf(f, c, "echo c >README", 1)
	awaitCollisions(f, c, a.ID)
	calls := daemonsCalls()
	mentions(t, calls, "merge-tree")
	equal(t, strings.Contains(calls, b.Dir+" "), false)
	beforeTheTurn, _, _ := strings.Cut(calls, c.Dir+" ")
	equal(t, strings.Contains(beforeTheTurn, a.Dir+" "), false)
}

func TestAnOldGitFindsNoCollisionsAndDoesTheRest(t *testing.T) {
	f := wrapGit(newFleet(t), `case " $* " in
*" version "*) echo "git version 2.34.1"; touch "$HOME/asked"; exit;;
*" --write-tree "*) echo "usage: git merge-tree <base-tree> <branch1> <branch2>" >&2; exit 129;;
esac`)
	repo := f.Repository("repo")
	a, b := f.Puppet("a", repo, "--worktree"), f.Puppet("b", repo, "--worktree")
	turnOf(f, a, "echo a >README", 1)
	turnOf(f, b, "echo b >README", 1)
	sandbox.Eventually(t, func() error {
		_, err := os.Stat(filepath.Join(f.Dir, "asked"))
		return err
	})
	mark := changes(f, "a", "--mark").Mark
	f.Commit(repo, "on-main", "main\n")
	f.Shell(a.Dir, "git merge -q main; echo new >new")
	mentions(t, changes(f, "a", "--since", string(mark)).Patch, "+new")
	mentions(t, f.Try("doctor").Stdout, "git 2.34.1 is too old to find collisions")
	awaitCollisions(f, a)
}

func TestADiffSinceAMarkHasOnlyWhatIsNew(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	s := endedIn(f, repo, "s")
	f.Shell(s.Dir, "echo seen >>README; echo seen >untracked; echo seen >doomed; echo seen >staged; git add staged")
	equal(t, changes(f, "s").Mark, "")
	mark := string(changes(f, "s", "--mark").Mark)
	same := changes(f, "s", "--since", mark)
	equal(t, fmt.Sprint(same.FilesChanged, " ", same.Mark), "0 "+mark)

	f.Commit(repo, "on-main", "not the session's\n")
	f.Shell(s.Dir, "git add .; git commit -qm seen; git merge -q --no-edit main; echo new >>untracked; rm doomed")
	since := changes(f, "s", "--since", mark)
	equal(t, fmt.Sprint(since.FilesChanged, since.Added, since.Removed), "2 1 1")
	mentions(t, since.Patch, " seen\n+new\n", "deleted file")
	mentions(t, f.Run("session", "diff", "s", "--since", string(since.Mark)), "no changes against the mark")

	f.Refused("is no mark", "session", "diff", "s", "--since", "HEAD")
	f.Git(repo, "prune", "--expire=now")
	f.Refused(api.MarkGone, "session", "diff", "s", "--since", mark)
}
