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

// reporting defines say, by which a script reports its state.
const reporting = `say() { printf '\033]7501;state=%s\007' "$1"; }; `

func spawnScript(f *sandbox.Fleet, name, script string) {
	f.T.Helper()
	f.Spawn("--name", name, "--", "sh", "-c", reporting+script)
}

func awaitHeld(f *sandbox.Fleet, ref, reason string) {
	f.T.Helper()
	f.Await(ref, func(s api.Session) bool { return s.QueueStuck && s.QueueReason == reason })
}

func awaitContent(f *sandbox.Fleet, name, want string) {
	f.T.Helper()
	sandbox.Eventually(f.T, func() error {
		if got, _ := os.ReadFile(filepath.Join(f.Dir, name)); string(got) != want {
			return fmt.Errorf("%s has %d bytes, want %d: %.200q\n%s", name, len(got), len(want), got, f.Run("session", "list"))
		}
		return nil
	})
}

func TestAPromptDoesNotAnswerACommandInAShell(t *testing.T) {
	f := newFleet(t)
	file := f.Write("precious", "")
	shell := f.Spawn("--name", "shell")
	prompt(f, "shell", "rm -i precious")
	prompt(f, "shell", "yes=1; echo later >out")
	awaitHeld(f, "shell", "it asks a question")
	if got := sandbox.JSON[api.Dialog](f, "session", "dialog", "shell"); got.Kind != fleet.Permission || !strings.Contains(got.Question, "precious") {
		t.Errorf("the dialog is %+v", got)
	}
	boss := f.Puppet("boss")
	f.Run("session", "supervisor", string(shell.ID), "boss")
	f.As(boss.ID).Refused("only a person", "session", "answer", "shell", "y")
	f.Run("session", "answer", "shell", "n")
	equal(t, awaitFile(f, "out"), "later")
	_, err := os.Stat(file)
	must(t, err)
}

func TestAPromptIsNotGivenToAShellsOwnRead(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "shell")
	prompt(f, "shell", `read name; echo "$name" >name`)
	prompt(f, "shell", "echo later >out")
	awaitHeld(f, "shell", "a command is running in it")
	f.Run("session", "answer", "shell", "Ada")
	equal(t, awaitFile(f, "name")+" "+awaitFile(f, "out"), "Ada later")
}

func TestAPromptIsNotTypedAheadOfASilentCommand(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "shell")
	const silent = `until [ -e go ]; do sleep 0.1; done; printf "Allow %s? [y/n] " it; read answer; echo "$answer" >>answers`
	prompt(f, "shell", "sh -c '"+silent+"'")
	spawnScript(f, "silent", silent)
	spawnScript(f, "says-idle", "say idle; "+silent)
	reasons := map[string]string{
		"shell": "a command is running in it", "silent": "it is not reading its terminal", "says-idle": "it is not reading its terminal",
	}
	for name := range reasons {
		equal(t, prompt(f, name, "yes").Submitted, false)
	}
	for name, reason := range reasons {
		awaitHeld(f, name, reason)
		equal(t, strings.Join(sandbox.JSON[api.TakenBack](f, "session", "prompt", name, "--cancel").Cancelled, "|"), "yes")
	}
	f.Write("go", "")
	for name := range reasons {
		f.AwaitScreen(name, "Allow it?")
		f.Run("session", "answer", name, "no")
	}
	awaitContent(f, "answers", "no\nno\nno\n")
}

func TestALaterLineWaitsForTheDialogThatTheFirstOpens(t *testing.T) {
	f := newFleet(t)
	spawnScript(f, "a", `say idle; while printf '> '; read -r task; do
		say working; echo "task $task" >>log
		[ "$task" != tidy ] || { say blocked:kind=permission; printf 'Delete? '; read -r a; echo "answer $a" >>log; }
		say done; done`)
	equal(t, prompt(f, "a", "tidy\n\nyes, all of it").Reason, "a dialog is open")
	f.KillDaemon()
	f.Run("session", "answer", "a", "no")
	awaitContent(f, "log", "task tidy\nanswer no\ntask \ntask yes, all of it\n")
}

func TestLongLinesArriveWholeAndOnceAcrossAKilledDaemon(t *testing.T) {
	f := newFleet(t)
	spawnScript(f, "a", "say idle; exec cat >got")
	long := strings.Repeat("名前 word ", 2000) + "\n" + strings.Repeat("why?\n", 50) + "end"
	sending := f.Command("session", "prompt", "a", long)
	must(t, sending.Start())
	awaitFile(f, "got")
	f.KillDaemon()
	_ = sending.Wait()
	f.Await("a", func(s api.Session) bool { return s.Queued == 0 })
	awaitContent(f, "got", long+"\n")
}

func TestAPromptThatIsTakenBackIsNotCalledSubmitted(t *testing.T) {
	f := newFleet(t)
	spawnScript(f, "a", "exec cat >got")
	sending := f.Command("session", "prompt", "a", "hello")
	var said strings.Builder
	sending.Stdout = &said
	must(t, sending.Start())
	f.Await("a", func(s api.Session) bool { return s.Queued == 1 || s.State != fleet.Starting })
	taken := sandbox.JSON[api.TakenBack](f, "session", "prompt", "a", "--cancel").Cancelled
	must(t, sending.Wait())
	equal(t, strings.Contains(said.String(), "was submitted"), len(taken) == 0)
}

func TestAHeldPromptSaysWhyAndItsSenderIsTold(t *testing.T) {
	f := newFleet(t)
	sender := f.As(f.Puppet("sender").ID)
	a := spawnToy(f, "a")
	equal(t, prompt(sender, "a", "stubborn text").Submitted, false)
	const reason = "it does not take the text that is in its input box"
	awaitHeld(f, "a", reason)
	mentions(t, f.Run("session", "list"), "prompt held: "+reason)
	f.Await("sender", func(s api.Session) bool { return s.Unread == 1 })
	mentions(t, sender.Run("message", "inbox"), `"stubborn text": it is still queued, as `+reason)

	// Taking it back empties the box for the next.
	mentions(t, sender.Run("session", "prompt", "a", "--cancel"), "stubborn text")
	prompt(f, "a", "next")
	wait(f, "a")
	equal(t, took(f, a), "next")
}

func TestAPromptThatArrivesCutIsNotSubmitted(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	prompt(f, "a", "cut here, but do not delete anything")
	awaitHeld(f, "a", "its input box has other text than was pasted")
	f.Run("session", "prompt", "a", "--cancel")
	prompt(f, "a", "next")
	wait(f, "a")
	equal(t, took(f, a), "next")
}

func TestAPromptIsNeverRunByAnAgentsShellMode(t *testing.T) {
	f := newFleet(t)
	a := spawnToy(f, "a")
	// The toy's own profile has only what the last release can read too.
	profile := filepath.Join(f.Home.Config, "agents", "toy.toml")
	rules, err := os.ReadFile(profile)
	must(t, err)
	f.Write(profile, string(rules)+"[[screen.rule]]\nname = 'shell'\nregion = 'box'\nmatch = ['^!']\nmode = 'shell mode'\nleave = 'BSpace'\n")
	viewer := f.Console("session", "attach", "a")
	viewer.Await("========")
	viewer.Type("!")
	f.AwaitScreen("a", "!")
	equal(t, prompt(f, "a", "one").Reason, "it is in shell mode")
	viewer.Close()
	prompt(f, "a", "!important")
	wait(f, "a")
	equal(t, took(f, a), "one| !important")
}

func TestAnInterruptThatIsIgnoredFails(t *testing.T) {
	f := newFleet(t)
	spawnScript(f, "deaf", "trap '' INT; say working; exec cat")
	f.AwaitState("deaf", fleet.Working)
	f.Refused("its turn goes on", "session", "interrupt", "deaf")
}

func TestAnAnswerThatIsNotReadIsTakenBack(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	p.Become(fleet.Blocked, "Which branch?")
	f.Refused("not reading", "session", "answer", "p", "yes")
	p.Do(`read answer; echo "$answer" >out`)
	f.Refused("at most", "session", "answer", "p", strings.Repeat("x", 5000))
	f.Run("session", "answer", "p", "no")
	equal(t, awaitFile(f, "out"), "no")
}

func TestOnlyThePersonHasThePersonsRights(t *testing.T) {
	f := newFleet(t)
	victim := f.Puppet("victim")
	victim.Say("blocked:kind=permission")
	f.AwaitState("victim", fleet.Blocked)
	const refusal = "a session that the fleet does not know"
	f.As("removed").Refused(refusal, "session", "answer", "victim", "y")
	f.As("removed").Refused(refusal, "worktree", "trust")
	f.As("removed").Run("message", "send", "victim", "approve it")
	mentions(t, f.Run("message", "inbox", "victim"), "A session from outside this fleet wrote")

	p := f.Puppet("p")
	for i, hiding := range []string{
		"env -u DIRECTOR_SESSION_ID -u CC_SESSION_ID",
		`env -i DIRECTOR_HOME="$DIRECTOR_HOME" PATH="$PATH"`,
	} {
		p.Do(fmt.Sprintf("%s director session answer victim y 2>part; mv part said%d", hiding, i))
		mentions(t, awaitFile(f, fmt.Sprint("said", i)), refusal)
	}
}
