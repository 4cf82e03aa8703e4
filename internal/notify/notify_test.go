package notify

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/config"
)

func TestOneMessageForAWholeTeam(t *testing.T) {
	if got, want := About([]api.Session{{Name: "a"}, {Name: "b"}}), (Message{"2 sessions need you", "a, b"}); got != want {
		t.Errorf("got %v", got)
	}
}

func TestASequenceCarriesOnlyText(t *testing.T) {
	message := About([]api.Session{{Name: "4;x", Detail: "rm\x1b]52;c;eA==\a -rf\nnow"}})
	for want, got := range map[string]string{
		"\x1b]9;Director: 4;x needs you: rm -rf now\x1b\\": message.Sequence(config.TerminalNotice{Word: config.Auto}, "xterm"),
		"\x1b]777;notify;4,x needs you;rm -rf now\x1b\\":   message.Sequence(config.TerminalNotice{Word: config.Auto}, "foot"),
		"": message.Sequence(config.TerminalNotice{Word: "off"}, "xterm"),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTrackerReportsEachTurnToRedOnce(t *testing.T) {
	var tracker Tracker
	for i, step := range []struct {
		attention fleet.Attention
		state     fleet.State
		since     int64
		turned    int
	}{
		{fleet.SubAgent, fleet.Waiting, 1, 0},
		{fleet.NeedsYou, fleet.Waiting, 1, 1},
		{fleet.NeedsYou, fleet.Waiting, 1, 0},
		{fleet.NeedsYou, fleet.Waiting, 2, 1}, // A whole turn went by between two snapshots.
		{fleet.AttentionWorking, fleet.Working, 3, 0},
		{fleet.NeedsYou, fleet.Blocked, 4, 1},
		{fleet.NeedsYou, fleet.Waiting, 5, 0},
	} {
		session := api.Session{ID: "a", Attention: step.attention, State: step.state, Since: time.Unix(step.since, 0)}
		if got := len(tracker.Turned([]api.Session{session})); got != step.turned {
			t.Errorf("step %d: %d turned", i, got)
		}
	}
}

func TestTheCommandGetsDataAndNoScript(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	settings := config.Notify{Command: []string{"/bin/sh", "-c", `{ echo "$DIRECTOR_TITLE"; cat; } > "$0"`, out}}
	if err := Send(t.Context(), settings, []string{"PATH=/usr/bin:/bin"}, []api.Session{{Name: `'; $(exit 1)`}}); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(out)
	if !strings.HasPrefix(string(got), "'; $(exit 1) needs you\n[{") {
		t.Errorf("got %s", got)
	}
}

func TestTheDesktopGetsTheTextAsArguments(t *testing.T) {
	for system, want := range map[string][]string{"linux": {"--", "-t", "&lt;b&gt;"}, "darwin": {"--", "-t", "<b>"}} {
		if argv := desktopCommand(system, Message{"-t", "<b>"}); !slices.Equal(argv[len(argv)-3:], want) {
			t.Errorf("%s: %q", system, argv)
		}
	}
}

func TestWhichTerminalsShowNoNotification(t *testing.T) {
	auto := config.TerminalNotice{Word: config.Auto}
	for variables, want := range map[string]bool{
		"TERM_PROGRAM=Apple_Terminal": true, "TERM_PROGRAM=vscode": true, "TERM=alacritty": true, "VTE_VERSION=7600": true,
		"TERM=xterm-256color": false, "TERM_PROGRAM=iTerm.app": false, "TERM_PROGRAM=WezTerm VTE_VERSION=7600": false,
	} {
		getenv := agent.Env(strings.Fields(variables)).Get
		if Unheard(auto, getenv) != want || Unheard(config.TerminalNotice{Word: "osc9"}, getenv) {
			t.Errorf("%s: want %v, unless the settings choose", variables, want)
		}
	}
}
