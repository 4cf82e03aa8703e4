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

// stall is a script that says that it has begun, and then waits until the test lets it go.
func stall(f *sandbox.Fleet, name string) string {
	return fmt.Sprintf("#!/bin/sh\necho >%[1]s/%[2]s.begun\nuntil [ -e %[1]s/%[2]s.over ] || [ ! -e %[1]s ]; do sleep 0.1; done\n", f.Dir, name)
}

// approvedRun is in a repository of its own, and has added a file of that name.
func approvedRun(f *sandbox.Fleet, name string) (repo string) {
	repo = f.Repository(name)
	run := sandbox.JSON[api.Run](f, "workflow", "run", "standalone-with-review", repo, "--name", name, "--prompt", "true", "--reviewer", "shell")
	f.Commit(f.Session(string(run.Author)).Dir, name, "work")
	f.Run("workflow", "submit", name)
	f.Run("workflow", "approve", name)
	return repo
}

// The command that gives up on the suspended daemon takes as long as any that a slow hook would outlast.
func TestSlowHooksHoldUpNobodyElseAndNoCommandLies(t *testing.T) {
	f := newFleet(t)
	slow, quick := approvedRun(f, "slow"), approvedRun(f, "quick")
	f.Write(filepath.Join(slow, ".git/hooks/post-merge"), stall(f, "merge"))
	f.Write(filepath.Join(slow, ".git/hooks/post-checkout"), stall(f, "checkout"))
	landing, spawning := f.Command("workflow", "land", "slow"), f.Command("session", "spawn", slow, "--name", "late", "--worktree")
	must(t, landing.Start())
	awaitFile(f, "merge.begun")
	must(t, spawning.Start())
	awaitFile(f, "checkout.begun")

	f.Run("workflow", "land", "quick")
	equal(t, f.Git(quick, "show", "main:quick"), "work")
	f.Spawn(quick, "--worktree")

	daemon := f.Process(f.Daemon().PID)
	daemon.Signal(syscall.SIGSTOP)
	f.Refused("nothing was changed", "mission", "create", "refused")
	daemon.Signal(syscall.SIGCONT)

	f.Write("merge.over", "")
	f.Write("checkout.over", "")
	must(t, landing.Wait())
	must(t, spawning.Wait())
	equal(t, sandbox.JSON[api.Run](f, "workflow", "runs", "slow").State, fleet.Landed)
	equal(t, f.Session("late").State.Ended(), false)
	equal(t, strings.Contains(f.Run("mission", "list"), "refused"), false)
}

func TestASlowRepositoryDelaysNoOthersFigures(t *testing.T) {
	f := newFleet(t)
	slow, quick := f.Repository("slow"), f.Repository("quick")
	f.Git(slow, "config", "filter.slow.clean", f.Write("filter", stall(f, "filter")+"cat\n"))
	f.Write(filepath.Join(slow, ".git/info/attributes"), "* filter=slow\n")
	for _, repo := range []string{slow, quick} {
		f.Write(filepath.Join(repo, "README"), "one\ntwo\nfour\n")
	}
	f.Spawn(slow, "--name", "slow", "--", "cat")
	awaitFile(f, "filter.begun")
	f.Spawn(quick, "--name", "quick", "--", "cat")
	f.Await("quick", func(s api.Session) bool { return s.FilesChanged == 1 })
	// Had the slow one been waited for, its time would have run out by now.
	must(t, os.WriteFile(filepath.Join(f.Dir, "filter.over"), nil, 0o600))
	f.Await("slow", func(s api.Session) bool { return s.FilesChanged == 1 })
}
