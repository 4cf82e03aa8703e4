package notify

import (
	"fmt"
	"net/http"
	"net/http/httptest"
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

func alertOf(rows ...api.Session) api.Alert { return api.Alert{Sessions: rows} }

func TestEachKindHasItsWords(t *testing.T) {
	worker := api.Session{ID: "w", Name: "api", Role: fleet.Worker, State: fleet.Blocked, BlockedOn: fleet.Permission, Detail: "SECRET"}
	author := api.Session{ID: "a", Name: "ui", Role: fleet.Worker, State: fleet.Waiting, Detail: "SECRET", Work: api.Work{RunState: fleet.Approved}}
	lead := api.Session{ID: "l", Name: "lead", State: fleet.Working, Detail: "SECRET", OnBehalfOf: fleet.ListOf("w", "a")}
	crash := api.Session{ID: "c", Name: "db", State: fleet.Crashed, Detail: "SECRET"}
	reset := time.Now().Add(time.Hour)
	paused := api.Session{ID: "p", Name: "docs", Attention: fleet.AttentionPaused, ResumesAt: api.NullTime{Time: reset}}
	for want, alert := range map[Message]api.Alert{
		{"2 sessions need you", "api, db"}:                                       alertOf(worker, crash),
		{"api needs you", "SECRET"}:                                              alertOf(worker),
		{"db crashed", "SECRET"}:                                                 alertOf(crash),
		{"db crashed", "SECRET (paused: docs)"}:                                  alertOf(crash, paused),
		{"ui needs you", "It has an approved run for you to land."}:              alertOf(author),
		{"x needs you", "SECRET"}:                                                alertOf(api.Session{Name: "x", Raised: "SECRET", Detail: "SECRET answer"}),
		{"x needs you", "It was stopped by an API error: SECRET"}:                alertOf(api.Session{Name: "x", Trouble: fleet.TroubleAPIError, Detail: "SECRET"}),
		{"lead needs you", "Its Worker api wants a permission: SECRET"}:          {Sessions: []api.Session{lead}, Causes: []api.Session{worker, crash}},
		{"lead needs you", "Its Worker ui has an approved run for you to land."}: {Sessions: []api.Session{lead}, Causes: []api.Session{author}},

		{"A usage limit lasts until " + reset.Format("15:04"), "It has paused docs. The work goes on after the reset."}: alertOf(paused),
	} {
		if got := About(alert); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if title, body := AboutPush(CallsOf(alert), false); strings.Contains(title+body, "SECRET") {
			t.Errorf("a push with no text has %q and %q", title, body)
		}
	}
}

func TestAFailedPushSaysWhyAndNoSecret(t *testing.T) {
	for want, answer := range map[string]http.HandlerFunc{
		"refused it with 403 Forbidden": func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.URL.Path, http.StatusForbidden) },
		"refused it with 302 Found":     func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) },
		"does not answer as ntfy does":  func(w http.ResponseWriter, r *http.Request) { _ = r.Write(w) },
		"cannot be reached":             nil,
	} {
		server := httptest.NewServer(answer)
		defer server.Close()
		if answer == nil {
			server.Close()
		}
		settings := config.Notify{NtfyToken: config.Token{Secret: "SECRET"}}
		if err := settings.Ntfy.UnmarshalText([]byte(server.URL + "/SECRET")); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(Push(t.Context(), settings, "a", "b")); !strings.Contains(got, want) || strings.Contains(got, "SECRET") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestABadTopicOrTokenIsRefusedWithItsLineAndNotQuoted(t *testing.T) {
	for _, line := range []string{
		`ntfy = "SECRET"`, `ntfy = "ftp://box/SECRET"`, `ntfy = "https://SECRET:x"`, `ntfy = "https://box/"`, `ntfy = "https://box/SECRET!"`,
		`ntfy = true`, `ntfy_token = "Bearer SECRET"`, `ntfy_after = "soon"`, `ntfy_after = 120`, `ntfy.url = "https://box/SECRET"`, `ntfy = "\u0041SECRET"`,
	} {
		path := filepath.Join(t.TempDir(), "config.toml")
		if err := os.WriteFile(path, []byte("[notify]\n"+line), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(path); !strings.Contains(fmt.Sprint(err), "line 2") || strings.Contains(fmt.Sprint(err), "SECRET") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestASequenceCarriesOnlyText(t *testing.T) {
	message := About(alertOf(api.Session{Name: "4;x", Detail: "rm\x1b]52;c;eA==\a -rf\nnow"}))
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

func TestTheCommandGetsDataAndNoScript(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	settings := config.Notify{Command: []string{"/bin/sh", "-c", `{ echo "$DIRECTOR_TITLE"; cat; } > "$0"`, out}}
	if err := Send(t.Context(), settings, []string{"PATH=/usr/bin:/bin"}, alertOf(api.Session{Name: `'; $(exit 1)`})); err != nil {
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
