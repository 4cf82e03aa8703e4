package e2e

import (
	"net"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/system/proc"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

func TestACommandThatDrawsNothingAsksTheTerminalNothing(t *testing.T) {
	// A question is what would cost five seconds on a terminal that never answers.
	term := termtest.Open(newFleet(t), 80, 24, "sh", "-c", "director version; cat").AwaitOutput("director 0.")
	if output := term.Output(); strings.Contains(output, "\x1b") {
		t.Errorf("it wrote %q", output)
	}
}

func TestALateAnswerAboutTheBackgroundSwitchesTheTheme(t *testing.T) {
	f := newFleet(t)
	f.Puppet("waiter").Become(fleet.Waiting)
	cockpit(f).AwaitColour("● 1 waiter", termtest.Red).AwaitOutput("\x1b]11;?").
		Type("\x1b]11;rgb:ffff/ffff/ffff\x1b\\").AwaitColour("● 1 waiter", "#DC2626")
}

func TestAnUnchangedScreenSendsNoBytes(t *testing.T) {
	f := newFleet(t)
	echo(f, "quiet")
	hidden := f.Puppet("hidden")
	hidden.Become(fleet.Working)
	term := cockpit(f).Await("this is quiet", "◐ 2 hidden working").AwaitOutput("this is quiet")
	frames := func() int { return strings.Count(term.Output(), "\x1b[?2026h") }
	before := frames()

	// None of this changes the screen. The help that follows it is one frame.
	term.Type("kg").Mouse(termtest.Hover, "working")
	hidden.Do("echo unseen")
	f.AwaitScreen("hidden", "unseen")
	f.Run("session", "rename", "hidden", "hidden")
	term.Type("?").AwaitOutput("Start a session")
	if got := frames() - before; got != 1 {
		t.Errorf("%d frames were sent", got)
	}
}

func TestTheTerminalIsLeftAsItWasFound(t *testing.T) {
	term := termtest.Open(newFleet(t), 80, 24, "sh", "-c", `before=$(stty -g); director; [ "$(stty -g)" = "$before" ] && echo restored $?; cat`)
	term.Await("No sessions yet").Type("q").Await("restored 0")
	if modes := term.Format("#{alternate_on}#{mouse_any_flag}#{cursor_flag}#{wrap_flag}"); modes != "0011" {
		t.Errorf("the modes are %s", modes)
	}
}

func TestWithoutATerminal(t *testing.T) {
	f := newFleet(t)
	f.Refused("needs a terminal")
	f.Refused("needs a terminal", "demo")
	f.Refused("needs tmux", "rail", "--toggle")
}

func TestBadSettingsAreNamedBeforeAnythingIsDrawn(t *testing.T) {
	f := newFleet(t)
	for settings, want := range map[string]string{
		"[dashboard]\ncolors = \"many\"": `line 3: "many" is not one of`,
		"[dashboard]\nmuose = false":     `line 3: unknown key "dashboard.muose"`,
		"[dashboard]\ntheme = \"neon\"":  `there is no theme "neon"`,
		"[keys]\nrolle = [\"r\"]":        "line 3: keys.rolle: there is no such action",
	} {
		f.Configure(settings)
		f.Refused(want)
	}
	f.Write(f.Home.ConfigFile(), "\uFEFF[keys]\r\nnew = [\"a\"]\r\n[dashboard]\r\nglyphs = \"ascii\"\r\n")
	cockpit(f).Await("a start a session", "-----")
}

func TestADroppedConnectionLosesNothingAndTheNextLoginsAgentArrives(t *testing.T) {
	f := newFleet(t)
	login := func(name string) *sandbox.Fleet {
		socket := filepath.Join(f.Dir, name)
		listener, err := net.Listen("unix", socket)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = listener.Close() })
		return f.With("SSH_AUTH_SOCK=" + socket)
	}
	term := cockpit(login("first-agent")).Await("No sessions yet").Type("n\twork\r").Await("▌◇ 1 work")
	term.Press("Enter").Await("F12 back").Type("kept=yes; echo $kept$kept\r").Await("yesyes")
	term.Close()

	cockpit(login("second-agent")).Await("1 work").Press("Enter").Await("F12 back").
		Type("echo $kept $(basename $(readlink $SSH_AUTH_SOCK))\r").Await("yes second-agent")
}

func TestStatus(t *testing.T) {
	f := newFleet(t)
	if got := f.Run("status"); got != "all quiet\n" {
		t.Errorf("got %q", got)
	}
	lead := f.Puppet("lead")
	lead.Become(fleet.Waiting)
	f.As(lead.ID).Puppet("helper").Become(fleet.Working)
	if got := f.Run("status"); got != "● 1 needs you  ◐ 1 working\n" {
		t.Errorf("got %q", got)
	}
	termtest.OpenInTmux(f, 80, 24, "set -g status-right '#(director status --tmux)'", "cat").AwaitColour("● 1 ◐ 1", termtest.Red)
}

func TestTheDemoPlaysOutEveryRuleAndCleansUp(t *testing.T) {
	f := newFleet(t)
	f.Configure(`keys.back = ["b"]`)
	// With these settings nobody can commit.
	f.Write(filepath.Join(f.Dir, "hooks", "pre-commit"), "#!/bin/sh\nexit 1")
	hostile := f.Write("gitconfig", "[commit]\ngpgSign = true\n[gpg]\nprogram = false\n[core]\nhooksPath = "+filepath.Join(f.Dir, "hooks"))
	term := termtest.Open(f.With("GIT_CONFIG_GLOBAL="+hostile), 170, 40, "director", "demo")
	term.Await("A 1 design", "W 2 ├ invoice api", "W 4 │ └ fixtures", "9 Explain the new rounding").Await("◎ A 1 design")
	term.Type("c").Await("following", "previous prompt").Type("g").Await("▸ Run go test ./billing").Type("q").AwaitGone("previous prompt")
	term.Await("▲84%", " of $25")
	term.AwaitColour("● A 1 design", termtest.Red).Await("schema asks").AwaitColour("● 8 csv export", termtest.Red)
	term.Type("Gkk").Await("▌● 8 csv export").Type("L").Await("Land csv export", "sh check.sh").Type("y").Await("csv export ↓ landed")
	term.Await("fixtures ↓ landed", "invoice api ⚡ schema").
		AwaitColour("● 6 ├ retry logic lost triage", termtest.Red).AwaitColour("○ W 7 └ quarantine", termtest.Slate)
	term.Type("G").AwaitColour("● 9 Explain", termtest.Red).Await("2. Always EUR")
	term.Press("Enter").Await("F12 back").Type("2").Await("Noted: Always EUR").Press("F12").Await("b close stage")
	homes, _ := filepath.Glob(filepath.Join(f.Env.Get("TMPDIR"), "director-demo-*", "fleet"))
	if len(homes) != 1 {
		t.Fatalf("the demo's fleets: %v", homes)
	}
	demo := f.With("DIRECTOR_HOME=" + homes[0])
	pids := []int{demo.Session("design").PID, int(demo.Daemon().PID)}

	term.Close()
	if left, _ := filepath.Glob(filepath.Join(f.Env.Get("TMPDIR"), "director-*")); len(left) > 0 {
		t.Errorf("its folders are still there: %v", left)
	}
	for _, pid := range pids {
		if process, err := proc.Find(pid); err == nil && process.Alive() {
			t.Errorf("process %d is still there", pid)
		}
	}
	if got := f.Run("session", "list", "--json"); strings.TrimSpace(got) != "[]" {
		t.Errorf("it touched the person's own fleet: %s", got)
	}
}
