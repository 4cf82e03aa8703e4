package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func changes(f *sandbox.Fleet, args ...string) api.Changes {
	return sandbox.JSON[api.Changes](f, append([]string{"session", "diff"}, args...)...)
}

func TestADiffIsThePatchFromTheBaseToTheFolder(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	fork := f.Commit(repo, "old name", strings.Repeat("a line\n", 20))
	s := endedIn(f, repo, "s")
	f.Commit(repo, "on-main", "not the session's\n")
	f.Git(repo, "config", "diff.noprefix", "true")
	f.Git(repo, "config", "color.ui", "always")

	f.Git(s.Dir, "mv", "old name", "new name")
	f.Commit(s.Dir, "committed", "1\n2\n")
	f.Write(filepath.Join(s.Dir, "README"), "one\n2\nthree\n")
	f.Write(filepath.Join(s.Dir, "新/it's \"new\""), "no newline")
	f.Write(filepath.Join(s.Dir, "empty"), "")
	f.Write(filepath.Join(s.Dir, ".env"), "ignored\n")
	must(t, os.Symlink("README", filepath.Join(s.Dir, "link")))
	index := f.Git(s.Dir, "rev-parse", "--path-format=absolute", "--git-path", "index")
	before := contents(f, index)

	c := changes(f, "s")
	equal(t, fmt.Sprint(c.Base, " ", c.Commit, " ", c.FilesChanged, c.Added, c.Removed, c.Truncated), "main "+fork+" 6 5 1 false")
	equal(t, contents(f, index), before)
	equal(t, f.Session("s").Added, 5)
	mentions(t, f.Run("session", "diff", "s", "--stat"), "was old name", "untracked", "6 files, +5 -1")
	equal(t, changes(f, "s", "--base", "HEAD").FilesChanged, 4)

	f.Git(repo, "checkout", "--detach", fork)
	f.Git(repo, "apply", "--index", f.Write("patch", f.Run("session", "diff", "s")))
	f.Git(s.Dir, "add", "--all")
	equal(t, f.Git(repo, "write-tree"), f.Git(s.Dir, "write-tree"))
}

func TestADiffWithNoWorktreeIsSinceTheLastCommit(t *testing.T) {
	f := newFleet(t)
	f.Spawn(f.Repository("repo"), "--name", "clean")
	mentions(t, f.Run("session", "diff", "clean"), "main has no changes against HEAD")
	f.Refused("names no commit", "session", "diff", "clean", "--base", "nothing")

	f.Git(f.Dir, "init", "unborn")
	f.Write("unborn/file", "\x1b]0;open\nseen\n")
	f.Spawn("unborn", "--name", "unborn")
	patch := f.Run("session", "diff", "unborn")
	mentions(t, patch, "+seen\n")
	equal(t, strings.Contains(patch, "\x1b"), false)

	f.Spawn("--name", "outside")
	f.Refused("not in a git repository", "session", "diff", "outside")
}

func TestHugeAndBinaryDiffsAreBounded(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Spawn(repo, "--name", "s")
	// Sparse, and far too large to be read within the daemon's time for a diff.
	for _, name := range []string{"README", "untracked"} {
		must(t, os.Truncate(f.Write(filepath.Join(repo, name), "text\n"), 50<<30))
	}
	f.Write(filepath.Join(repo, "image"), "\x89PNG\x00")
	c := changes(f, "s")
	equal(t, fmt.Sprint(c.Files), "[{README  0 0 true false} {image  0 0 true true} {untracked  0 0 true true}]")
	equal(t, len(c.Patch) < 1000, true)

	for i := range 2100 {
		f.Write(filepath.Join(repo, "many", fmt.Sprint(i)), "1\n")
	}
	for i := range 4 {
		f.Write(filepath.Join(repo, "long", fmt.Sprint(i)), strings.Repeat(fmt.Sprintln("line", i), 100_000))
	}
	f.Git(repo, "add", "long")
	c = changes(f, "s")
	equal(t, fmt.Sprint(c.FilesChanged, len(c.Files), c.Truncated, c.Added > 400_000, len(c.Patch) <= 2<<20), "2107 2000 true true true")
}

func TestGitIsAskedOnlyAboutSessionsThatDoSomething(t *testing.T) {
	f := newFleet(t)
	idleIn, busyIn := f.Repository("idle"), f.Repository("busy")
	trace := filepath.Join(f.Dir, "trace")
	f = f.With("GIT_TRACE2_EVENT=" + trace)
	idle, busy := f.Puppet("idle", idleIn), f.Puppet("busy", busyIn)
	idle.Become(fleet.Working)
	f.Write(filepath.Join(idleIn, "README"), "one\n")
	idle.Become(fleet.Waiting)
	f.Await("idle", func(s api.Session) bool { return s.Branch == "main" && s.Removed == 2 })
	busy.Become(fleet.Working)
	f.Await("busy", func(s api.Session) bool { return s.Branch == "main" })

	f.KillDaemon()
	f.Write(trace, "")
	f.Write(filepath.Join(busyIn, "new"), "1\n2\n3\n")
	f.Await("busy", func(s api.Session) bool { return s.Added == 3 })
	equal(t, f.Session("idle").Removed, 2)
	mentions(t, contents(f, trace), busyIn)
	equal(t, strings.Contains(contents(f, trace), idleIn), false)
}
