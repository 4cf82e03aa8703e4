package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/cellbuf"

	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

const unusualConf = `set -g base-index 1
set -g pane-base-index 1
set -g destroy-unattached on
set -g remain-on-exit on
set -g default-command 'echo not this'
set -g prefix C-a
set -g status-position top
set -g pane-border-status top
set -g mouse on
set -s escape-time 0
set-hook -g after-split-window 'display-message -p hooked'
bind D run-shell 'director rail --toggle'
`

func panes(term *termtest.Terminal) func() string {
	return func() string {
		return strings.Join(strings.Fields(term.Tmux("list-panes", "-F", "#{pane_id}#{?pane_active,*,}")), " ")
	}
}

func settingsOf(term *termtest.Terminal) string {
	return term.Tmux("show-options", "-s", ";", "show-options", "-g", ";", "show-options", "-gw", ";", "show-options", ";",
		"show-options", "-w", ";", "show-hooks", "-g", ";", "list-keys", ";", "show-environment", "-g")
}

func twoEchoes(t *testing.T) *sandbox.Fleet {
	f := newFleet(t)
	echo(f, "one")
	echo(f, "two")
	return f
}

func TestTheStageInThePersonsTmux(t *testing.T) {
	f := twoEchoes(t)
	term := termtest.OpenInTmux(f, 140, 30, unusualConf, "director").Await("▌◇ 1 one", "2 two")
	settings := settingsOf(term)

	term.Press("Enter").Await("F12 back", "close stage").Type("hello\r").Await("one heard hello", "2 two")
	awaitEqual(t, "panes", "%0 %1*", panes(term))
	term.Press("C-]")
	awaitEqual(t, "panes", "%0* %1", panes(term))

	// The stage makes way for the preview of another row, and for another stage however soon that is asked for.
	term.Await("one heard hello").Press("j").Await("two · Standalone", "this is two").AwaitGone("one heard hello")
	awaitEqual(t, "panes", "%0*", panes(term))
	term.Press("k", "Enter").Await("one heard hello", "F12 back", "close stage").Press("C-]")
	awaitEqual(t, "panes", "%0* %2", panes(term))
	term.Press("j", "Enter").Await("this is two", "F12 back")
	awaitEqual(t, "panes", "%0 %3*", panes(term))
	term.Type("again\r").Await("two heard again", "close stage").Press("F12")
	awaitEqual(t, "panes", "%0* %3", panes(term))
	term.Press("Escape").Await("two · Standalone")
	awaitEqual(t, "panes", "%0*", panes(term))

	term.Press("Enter").Await("F12 back")
	f.Run("session", "stop", "two")
	awaitEqual(t, "panes once the session has ended", "%0*", panes(term))
	if after := settingsOf(term); after != settings {
		t.Errorf("the person's tmux was changed from\n%s\nto\n%s", settings, after)
	}
}

func TestTheSidePane(t *testing.T) {
	f := twoEchoes(t)
	// The tmux server knows nothing of this fleet but what the toggle tells it.
	conf := unusualConf + "bind D run-shell 'DIRECTOR_HOME=" + f.Home.State + " director rail --toggle'\n"
	term := termtest.OpenInTmux(f.With("DIRECTOR_HOME=/nowhere"), 200, 40, conf, "sh", "-c", "echo my work; cat").Await("my work")
	settings := settingsOf(term)
	width := func() string { return term.Tmux("display-message", "-p", "-t", "%1", "#{pane_width}") }

	term.Press("C-a", "D").Await("▌◇ one", "my work")
	awaitEqual(t, "panes", "%1* %0", panes(term))
	term.Press("Enter").Await("F12 back", "this is one", "my work").Type("hello\r").Await("one heard hello")
	term.Press("C-]")
	awaitEqual(t, "panes", "%1* %2 %0", panes(term))
	term.Press("Escape")
	awaitEqual(t, "panes", "%1* %0", panes(term))
	awaitEqual(t, "the side pane's width", "32", width)

	term.Press("Enter").Await("F12 back").Press("C-a", "D")
	awaitEqual(t, "panes", "%0*", panes(term))
	if after := settingsOf(term); after != settings {
		t.Errorf("the person's tmux was changed from\n%s\nto\n%s", settings, after)
	}
}

func TestAWideTerminalOutsideTmuxGetsAStage(t *testing.T) {
	f := twoEchoes(t)
	term := termtest.Open(f, 140, 30, "sh", "-c", "director; echo ended $?; cat").Await("2 two")
	term.Press("j", "Enter").Await("F12 back", "▌◇ 2 two", "1 one", "ctrl+] comes back here").Type("hello\r").Await("two heard hello")
	term.Mouse(termtest.Click, "1 one").Await("▌◇ 1 one").Press("Enter").Await("this is one")
	f.Run("session", "stop", "one")
	term.Await("one · Standalone").Type("q").Await("ended 0")
}

func TestANarrowTerminalGetsTheSessionFullScreen(t *testing.T) {
	f := twoEchoes(t)
	term := termtest.Open(f, 70, 20, "director").Await("2 two")
	for _, back := range []string{"C-]", "F12"} {
		term.Press("Enter").Await("ctrl+] or F12 back").AwaitGone("2 two").Type(back + "\r").Await("one heard " + back)
		term.Press(back).Await("▌◇ 1 one")
	}
	term.Mouse(termtest.Click, "2 two").Await("▌◇ 2 two")
	if term.Format("#{mouse_all_flag}") != "1" {
		t.Error("the mouse did not come back")
	}
}

func TestTwoDashboardsShowDifferentSessions(t *testing.T) {
	f := twoEchoes(t)
	first := cockpit(f).Await("2 two").Press("Enter").Await("F12 back")
	second := termtest.OpenInTmux(f, 120, 30, "", "director").Await("2 two").Press("j", "Enter").Await("F12 back")
	first.Type("a\r").Await("one heard a")
	second.Type("b\r").Await("two heard b")
	first.Await("one heard a")
}

func TestKeysTheWheelAndCopyCrossTheStage(t *testing.T) {
	const conf = "set -g default-terminal tmux-256color\n" +
		"set -s extended-keys on\nset -as terminal-features 'xterm*:extkeys'\nset -s set-clipboard on\n"
	for name, open := range map[string]func(*sandbox.Fleet) *termtest.Terminal{
		"full-screen":  func(f *sandbox.Fleet) *termtest.Terminal { return termtest.Open(f, 90, 30, "director") },
		"outside tmux": cockpit,
		"inside tmux":  func(f *sandbox.Fleet) *termtest.Terminal { return termtest.OpenInTmux(f, 120, 30, conf, "director") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			f.Spawn("--name", "raw", "--", "sh", "-c", `printf '\033[>4;1m\033[?1000h\033[?1006h\033[3mlistening\033[m\n'; stty -icanon -icrnl -echo
				head -c 1 >/dev/null; printf '\033]52;c;Y29waWVk\007'; stty -opost; cat -vet`)
			term := open(f).Await("listening").Press("Enter").Await("F12 back").Type(".").AwaitOutput("Y29waWVk")
			if term.Screen().At(term.Find("listening")).Style.Attrs != cellbuf.ItalicAttr {
				t.Error("italics did not arrive as italics")
			}
			term.Type("\x1b[13;2u").Await("^[[13;2u").Type("a\n").Await("a$").Mouse(termtest.WheelUp, "listening").Await("^[[<64;1;1M")
		})
	}
}

func TestSmallViewersLeaveSizesAlone(t *testing.T) {
	f := newFleet(t)
	wide := f.Puppet("wide")
	termtest.Open(f, 200, 50, "director", "session", "attach", "wide").Await("F12 back")
	// tmux may hold a resize back for a moment.
	wide.Do(`until [ "$(stty size)" = "49 200" ]; do sleep 0.05; done; echo resized`)
	term := termtest.Open(f, 80, 20, "director").Await("wide · Standalone", "resized")
	wide.Do("echo size $(stty size)")
	term.Await("size 49 200")

	// A session that is started from a tiny dashboard still gets a terminal that it can use.
	term.Resize(10, 3).AwaitGone("Standalone").Type("n\ttiny\r")
	sandbox.Eventually(t, func() error {
		_, err := api.ShowSession.Call(t.Context(), f.Client(), api.SessionRef{Session: "tiny"})
		return err
	})
	f.Run("session", "prompt", "tiny", "stty size")
	f.AwaitScreen("tiny", "36 120")
}

func TestTheStageWithAnAwkwardHome(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	f := sandbox.In(t, root, filepath.Join(root, "it's a=b #S 家;"))
	echo(f, "one")
	cockpit(f).Await("1 one").Press("Enter").Await("F12 back").Type("hello\r").Await("one heard hello")
}

func TestTrueColourReachesOnlyATerminalThatCanShowIt(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "paint", "--", "sh", "-c", `printf '\033[38;2;1;2;200mblue\n'; cat`)
	termtest.Open(f, 80, 24, "env", "COLORTERM=", "director", "session", "attach", "paint").AwaitOutput("38;2;1;2;200m")
	termtest.Open(f, 80, 24, "env", "COLORTERM=", "TERM_PROGRAM=Apple_Terminal", "director", "session", "attach", "paint").AwaitOutput("38;5;20m")
}
