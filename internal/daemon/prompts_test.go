package daemon_test

import (
	"fmt"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func prompt(f *sandbox.Fleet, ref, text string) api.Receipt {
	return sandbox.JSON[api.Receipt](f, "session", "prompt", ref, text)
}

func wait(f *sandbox.Fleet, ref string) api.Session {
	return sandbox.JSON[[]api.Session](f, "session", "wait", ref, "--timeout", sandbox.Timeout.String())[0]
}

func TestAPromptIsSubmittedAndWaitedFor(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	equal(t, prompt(f, "a", "it's #{pane_id}; $HOME 名前\x1b[201~").Submitted, true)
	equal(t, wait(f, "a").State, fleet.Waiting)
	equal(t, took(f, a), "it's #{pane_id}; $HOME 名前")
}

func TestPromptsWaitForADialogAcrossAKilledDaemon(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	prompt(f, "a", "permit")
	equal(t, wait(f, "a").BlockedOn, fleet.Permission)
	equal(t, prompt(f, "a", "one").Reason, "a dialog is open")
	equal(t, prompt(f, "a", "two").Queued, true)
	f.KillDaemon()
	equal(t, f.Session("a").Queued, 2)
	f.Run("session", "answer", "a", "no")
	wait(f, "a")
	equal(t, took(f, a), "permit|chose 2|one|two")
}

func TestNoEnterReachesADialogThatOpensOverThePaste(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	equal(t, prompt(f, "a", "ambush").Reason, "a dialog is open")
	f.KillDaemon()
	f.Run("session", "answer", "a", "2")
	wait(f, "a")
	equal(t, took(f, a), "chose 2|ambush")
}

func TestAPromptLeavesADraftAndCopyModeAlone(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	onPane(f, a.ID, "send-keys", "-l", "half")
	f.AwaitScreen("a", "half")
	equal(t, prompt(f, "a", "one").Reason, "something is half typed in it")
	onPane(f, a.ID, "send-keys", "Enter")
	wait(f, "a")
	viewer := f.Console("session", "attach", "a")
	viewer.Await("========")
	onPane(f, a.ID, "copy-mode")
	equal(t, prompt(f, "a", "two").Reason, "somebody has scrolled back in it")
	onPane(f, a.ID, "copy-mode", "-q")
	wait(f, "a")
	onPane(f, a.ID, "copy-mode")
	viewer.Close()
	prompt(f, "a", "three")
	wait(f, "a")
	equal(t, took(f, a), "half|one|two|three")
}

func TestAPromptLeavesAShellsHalfTypedLineAlone(t *testing.T) {
	f := newFleet(t)
	shell := f.Spawn("--name", "shell")
	f.AwaitState("shell", fleet.Ready)
	onPane(f, shell.ID, "send-keys", "-l", "echo half ")
	f.AwaitScreen("shell", "half")
	equal(t, prompt(f, "shell", "echo $((6*7)) >out").Reason, "something is half typed in it")
	onPane(f, shell.ID, "send-keys", "C-u")
	equal(t, awaitFile(f, "out"), "42")
}

func TestALongPromptArrivesWholeAndOnce(t *testing.T) {
	f := newFleet(t)
	installToy(f)
	long := strings.Repeat("a line; of 'text' #{x} $y 名前\n", 6500) + "end"
	a := f.Spawn("--agent", "toy", "--name", "a", "--prompt-file", f.Write("long", "\uFEFF"+strings.ReplaceAll(long, "\n", "\r\n")), "--", "--trust-dialog")
	f.AwaitState("a", fleet.Blocked)
	f.Run("session", "answer", "a", "Yes")
	later := f.Command("session", "prompt", "a", "-")
	later.Stdin = strings.NewReader(long + "\n")
	must(t, later.Run())
	wait(f, "a")
	equal(t, took(f, a), "chose 1|"+long+"|"+long)
}

func TestPromptsArriveOnceWheneverTheDaemonIsKilled(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	prompt(f, "a", "work")
	want := []string{"work"}
	for i := range 4 {
		prompt(f, "a", fmt.Sprint("p", i))
		want = append(want, fmt.Sprint("p", i))
	}
	f.Run("session", "interrupt", "a")
	// Each prompt is cut off between its paste and its Enter, unless the machine is too slow to see that.
	for i := range 4 {
		sandbox.Eventually(t, func() error {
			if name := fmt.Sprint("p", i); !strings.Contains(f.Run("session", "buffer", "a")+took(f, a), name) {
				return fmt.Errorf("%s was not typed", name)
			}
			return nil
		})
		f.KillDaemon()
	}
	wait(f, "a")
	equal(t, took(f, a), strings.Join(want, "|"))
}

func TestWaitIsRightForALateTurnAndAKilledOne(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	spawnToy(f, "idle")
	prompt(f, "a", "first")
	prompt(f, "a", "begin after 8s")
	equal(t, wait(f, "a").Detail, "did late")

	prompt(f, "a", "work")
	f.Refused("timed out", "session", "wait", "a", "idle", "--timeout", "0.2")
	equal(t, sandbox.JSON[[]api.Session](f, "session", "wait", "a", "idle", "--any")[0].Name, "idle")
	waiting := f.Command("session", "wait", "a")
	must(t, waiting.Start())
	f.Kill(a.PID)
	must(t, waiting.Wait())
	equal(t, f.Session("a").State, fleet.Crashed)
}

func TestQueuedPromptsCanBeCancelled(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	prompt(f, "a", "work")
	equal(t, prompt(f, "a", "never").Reason, "it is working")
	f.Run("session", "prompt", "a", "--cancel")
	f.Run("session", "interrupt", "a")
	wait(f, "a")
	equal(t, took(f, a), "work")
}

func TestAnAnswerGoesOnlyToTheDialogThatWasSeen(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	f.Refused("no dialog open", "session", "answer", "a", "1")
	prompt(f, "a", "Which branch?")
	wait(f, "a")
	seen := sandbox.JSON[api.Dialog](f, "session", "dialog", "a")
	f.Refused("1 (Yes), 2 (No)", "session", "answer", "a", "maybe")
	f.Run("session", "answer", "a", "1", "--dialog", seen.ID)
	prompt(f, "a", "Which remote?")
	wait(f, "a")
	f.Refused("something else", "session", "answer", "a", "1", "--dialog", seen.ID)
	equal(t, took(f, a), "Which branch?|chose 1|Which remote?")
}

func TestAnAnswerReturnsWithTheDialogsNextQuestion(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	prompt(f, "a", "Which branch?, Which remote?, Which tag?")
	wait(f, "a")
	for _, next := range []string{"Which remote?", "Which tag?"} {
		equal(t, sandbox.JSON[api.Session](f, "session", "answer", "a", "2").Detail, next)
	}
	f.Run("session", "answer", "a", "1")
	equal(t, took(f, a), "Which branch?, Which remote?, Which tag?|chose 2|chose 2|chose 1")
}

func TestAnyProgramsQuestionCanBeAnswered(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	p.Become(fleet.Blocked, "Which branch?")
	p.Do(`read answer; echo "$answer" >out`)
	p.Say("done")
	f.Run("session", "answer", "p", "main; $x")
	equal(t, awaitFile(f, "out"), "main; $x")
}

func TestAPromptThatEndsTheAgentIsNotTypedAgain(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	prompt(f, "a", "/exit")
	f.AwaitState("a", fleet.Exited)
	f.Run("session", "restart", "a")
	prompt(f, "a", "hello")
	wait(f, "a")
	equal(t, took(f, a), "/exit|hello")
}
