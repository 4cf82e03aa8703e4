package daemon_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func TestAProgramIsBelieved(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	p.Become(fleet.Ready)
	p.Become(fleet.Working)
	p.Say("blocked:kind=auth:id=task/1", "Log in\x1b[2J")
	blocked := f.AwaitState("p", fleet.Blocked)
	equal(t, fmt.Sprint(blocked.BlockedOn, " ", blocked.Detail), "auth Log in")
	f.KillDaemon()
	p.Say("clear:id=task")
	f.AwaitState("p", fleet.Working)
	p.Say("idle")
	f.AwaitState("p", fleet.Waiting)
}

func TestAProgramThatReportsNothing(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	p.Do("echo one")
	f.AwaitState("p", fleet.Working)
	f.AwaitState("p", fleet.Waiting)
	p.Do(`while [ ! -e enough ]; do echo more; sleep 0.1; done; printf '\a'`)
	f.AwaitState("p", fleet.Working)
	f.Write("enough", "")
	f.AwaitState("p", fleet.Waiting)
	if evidence := f.Run("session", "explain", "p"); !strings.Contains(evidence, "bell") {
		t.Fatal(evidence)
	}
}

func TestEveryExitIsNoticedWithItsStatusAndLastScreen(t *testing.T) {
	f := newFleet(t)
	for code := range 30 {
		f.Spawn("--", "sh", "-c", fmt.Sprintf("echo last words %d; exit %d", code, code%3))
	}
	for code := range 30 {
		ref := fmt.Sprint(code + 1)
		s := wait(f, ref)
		if !s.State.Ended() {
			s = f.Await(ref, func(s api.Session) bool { return s.State.Ended() })
		}
		if s.ExitCode == nil || *s.ExitCode != code%3 || (s.State == fleet.Exited) != (code%3 == 0) {
			t.Errorf("got %+v, want status %d", s, code%3)
		}
		equal(t, f.Run("session", "buffer", ref), fmt.Sprintf("last words %d\n", code))
	}
}

func TestASuspendedProgramIsAlive(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	p.Become(fleet.Waiting)
	process(t, p.PID).Signal(syscall.SIGSTOP)
	f.KillDaemon()
	equal(t, f.Session("p").State, fleet.Waiting)
	equal(t, sandbox.JSON[api.Session](f, "session", "stop", "p").State, fleet.Exited)
}

func TestStopEndsTheWholeTreeAndNothingElse(t *testing.T) {
	f := newFleet(t)
	a10 := f.Puppet("a10")
	a1 := f.Puppet("a1")
	a1.Do(`trap '' HUP TERM; sleep 1000 & echo $! >child; (env -i sleep 1000 & echo $! >orphan); (set -m; sleep 1000 & echo $! >job)`)
	child, orphan, job := awaitProcess(f, "child"), awaitProcess(f, "orphan"), awaitProcess(f, "job")
	// The daemon that stops it is one that it started itself.
	f.KillDaemon()
	a1.Do("director session spawn --standalone --name peer && echo >spawned")
	awaitFile(f, "spawned")
	daemon := f.Daemon().PID

	stopped := sandbox.JSON[api.Session](f, "session", "stop", "a1", "--reason", "enough")
	equal(t, fmt.Sprint(stopped.State, " ", stopped.Detail), "exited stopped: enough")
	equal(t, child.Alive() || orphan.Alive() || job.Alive(), false)
	equal(t, process(t, a10.PID).Alive() && process(t, f.Session("peer").PID).Alive() && f.Daemon().PID == daemon, true)
	f.Run("session", "stop", "a1")
}

func TestASessionCanStopItself(t *testing.T) {
	f := newFleet(t)
	f.Puppet("p").Do("director session stop")
	f.AwaitState("p", fleet.Exited)
}

func TestTheQuickListingIsTheOrdinaryOne(t *testing.T) {
	f := newFleet(t)
	same := func() {
		t.Helper()
		equal(t, f.Run("session", "list", "--json"), f.Run("session", "list", "--json", "--role", "standalone"))
	}
	same()
	for _, name := range []string{"a", "<b>", "名"} {
		f.Puppet(name).Become(fleet.Waiting)
		same()
	}
	f.Run("session", "stop", "<b>")
	same()
}
