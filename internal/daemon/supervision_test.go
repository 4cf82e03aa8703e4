package daemon_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func TestTheEscapeHatchAndItsException(t *testing.T) {
	f := newFleet(t)
	boss := f.Puppet("boss")
	f.As(boss.ID).Puppet("derived").Become(fleet.Waiting)
	f.As(boss.ID).Puppet("declared", "--role", "worker").Become(fleet.Waiting)
	equal(t, standing(f.Session("derived")), "worker sub-agent")
	f.Kill(boss.PID)
	equal(t, f.AwaitState("boss", fleet.Crashed).Lost, false)
	equal(t, standing(f.Session("derived")), "standalone needs-you")
	equal(t, standing(f.Session("declared")), "worker sub-agent")
	equal(t, f.Session("declared").Unattended, true)

	f.Configure("[attention]\nred_when_unattended = true\n")
	equal(t, standing(f.Session("declared")), "worker needs-you")
	f.Run("session", "restart", "boss")
	equal(t, standing(f.Session("derived"))+", "+standing(f.Session("declared")), "worker sub-agent, worker sub-agent")
}

func TestSixNoticesOnceEachAcrossAKilledDaemon(t *testing.T) {
	f := newFleet(t)
	boss := f.Puppet("boss")
	boss.Become(fleet.Working)
	var workers []*sandbox.Puppet
	for i := range 6 {
		workers = append(workers, f.As(boss.ID).Puppet(fmt.Sprint("w", i)))
		workers[i].Become(fleet.Working)
	}
	workers[0].Become(fleet.Waiting, "before")
	workers[1].Say("done", "at the same instant")
	f.KillDaemon()
	for _, w := range workers[2:4] {
		w.Say("done", "meanwhile")
		w.Do("echo >" + w.Name)
		awaitFile(f, w.Name)
	}
	f.Kill(workers[5].PID)
	equal(t, f.Session("w5").State, fleet.Crashed)
	workers[4].Become(fleet.Waiting, "after")
	f.KillDaemon()
	wait(f, "w1")
	equal(t, strings.Join(slices.Sorted(slices.Values(inbox(f, "boss"))), ", "), "w0 waiting, w1 waiting, w2 waiting, w3 waiting, w4 waiting, w5 crashed")
	equal(t, f.Session("w2").Detail, "meanwhile")
	equal(t, len(sandbox.JSON[[]api.Mail](f.As(boss.ID), "message", "inbox")), 6)
	f.KillDaemon()
	equal(t, f.Session("boss").Unread, 0)
}

func TestANoticeHasTheEndOfTheScreenOfAProgramThatGivesNoAnswer(t *testing.T) {
	f := newFleet(t)
	boss := f.Puppet("boss")
	w := f.As(boss.ID).Puppet("w")
	w.Do("echo all 12 tests pass")
	w.Become(fleet.Waiting)
	w.Do("echo no such file; exit 3")
	f.AwaitState("w", fleet.Crashed)
	mail := sandbox.JSON[[]api.Mail](f.As(boss.ID), "message", "inbox")
	equal(t, mail[0].Text, "all 12 tests pass")
	equal(t, mail[1].Text, "exit status 3\nall 12 tests pass\nno such file")
}

func TestAnIdleSupervisorIsWokenOnceForAllItsMail(t *testing.T) {
	f := newFleet(t)
	boss := spawnToy(f, "boss")
	prompt(f, "boss", "work")
	for _, name := range []string{"a", "b"} {
		f.As(boss.ID).Puppet(name).Become(fleet.Waiting, "result of", name)
	}
	equal(t, took(f, boss), "work")
	f.Run("session", "interrupt", "boss")
	f.Await("boss", func(s api.Session) bool { return s.Unread == 0 && s.Settled })
	equal(t, strings.Count(took(f, boss), "message inbox"), 1)
	equal(t, strings.Count(awaitFile(f, "mail"), "result of"), 2)
}

func TestMailIsNeverTypedIntoAShell(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "shell")
	f.AwaitState("shell", fleet.Ready)
	f.Run("message", "send", "shell", "hello")
	prompt(f, "shell", "echo $((6*7))")
	if screen := f.AwaitScreen("shell", "42"); strings.Contains(screen, "inbox") {
		t.Fatal(screen)
	}
	equal(t, f.Session("shell").Unread, 1)
}

func TestTwoAgentsThatKeepWakingEachOtherAreStopped(t *testing.T) {
	f := newFleet(t)
	f.Configure("[limits]\nwakes_per_hour = 2\n")
	a := spawnToy(f.With("ON_MAIL=director message send b ping"), "a")
	b := spawnToy(f.With("ON_MAIL=director message send a pong"), "b")
	f.Run("message", "send", "a", "go")
	equal(t, f.Await("a", func(s api.Session) bool { return s.WakeLimited }).Unread, 1)
	equal(t, strings.Count(took(f, a)+took(f, b), "message inbox"), 4)
	if shown := f.Run("session", "show", "a"); !strings.Contains(shown, "limits.wakes_per_hour") {
		t.Fatal(shown)
	}
}

func TestAnAgentThatSpawnsCopiesOfItselfIsStopped(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--", f.Write("breed", `cc-devthrottle session spawn -- "$0" 2>>refusals; read _`))
	if refusal := awaitFile(f, "refusals"); !strings.Contains(refusal, "limits.depth") {
		t.Fatal(refusal)
	}
	equal(t, len(list(f)), 9)
}

func TestASupervisorAnswersQuestionsAndNotPermissions(t *testing.T) {
	f := newFleet(t)
	boss := f.As(f.Puppet("boss").ID)
	w := spawnToy(boss, "w")
	prompt(boss, "w", "Which branch?")
	wait(boss, "w")
	boss.Run("session", "answer", "w", "2")
	prompt(boss, "w", "permit")
	equal(t, standing(wait(boss, "w")), "worker sub-agent")
	boss.Refused("only a person", "session", "answer", "w", "1")
	boss.Refused("only the person", "--host", "big", "session", "answer", "1", "1")
	f.Configure("[supervision]\nmay_approve = true\n[attention]\nred_on_worker_permission = true\n")
	equal(t, standing(f.Session("w")), "worker needs-you")
	boss.Run("session", "answer", "w", "1")
	equal(t, took(f, w), "Which branch?|chose 2|permit|chose 1")
}

func TestStoppingASupervisor(t *testing.T) {
	f := newFleet(t)
	boss := f.As(f.Puppet("boss").ID)
	boss.Puppet("w").Become(fleet.Waiting)
	f.Puppet("heir")
	f.Run("session", "stop", "boss", "--hand-to", "heir")
	equal(t, standing(f.Session("w")), "worker sub-agent")
	equal(t, strings.Join(inbox(f, "heir"), ","), "w waiting")
	f.Run("session", "stop", "heir", "--team")
	equal(t, f.Session("w").State, fleet.Exited)
}

func TestASnoozeRunsOut(t *testing.T) {
	f := newFleet(t)
	f.Puppet("a").Become(fleet.Waiting)
	equal(t, sandbox.JSON[api.Session](f, "session", "hold", "a", "--minutes", "0.01").Attention, fleet.AttentionSnoozed)
	f.KillDaemon()
	f.Await("a", func(s api.Session) bool { return s.Attention == fleet.NeedsYou })
}
