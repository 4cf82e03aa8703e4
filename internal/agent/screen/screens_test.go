package screen_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/screen"
	"director/internal/config/tomlfile"
)

var builtIn = agent.Load(os.DevNull)

func rulesOf(t testing.TB, name string) screen.Rules {
	t.Helper()
	profile, err := builtIn.Find(fleet.AgentName(name))
	if err != nil {
		t.Fatal(err)
	}
	return profile.Screen
}

func linesOf(t testing.TB, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(data), "\n")
}

func read(t testing.TB, name string) screen.Reading {
	t.Helper()
	agent, _, _ := strings.Cut(name, "/")
	return rulesOf(t, agent).Read(linesOf(t, "testdata/"+name+".txt"), nil)
}

// A capture is named AGENT/STATE-scenario.txt.
func TestCapturedScreens(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*/*.txt")
	if len(paths) == 0 {
		t.Fatal("no captures")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(path, "testdata/"), ".txt")
		t.Run(name, func(t *testing.T) {
			got := read(t, name)
			state, scenario, _ := strings.Cut(filepath.Base(name), "-")
			if got.State != fleet.State(state) {
				t.Fatalf("read as %+v", got)
			}
			if want := got.State != fleet.Blocked && !strings.Contains(scenario, "transcript"); got.Input != want {
				t.Errorf("input box: %v, want %v", got.Input, want)
			}
			if want := strings.Contains(scenario, "draft") || strings.Contains(scenario, "restored"); got.Input && (got.Draft != "") != want {
				t.Errorf("draft: %q", got.Draft)
			}
			for prefix, question := range map[string]string{
				"permission-": "touch first second third fourth fifth sixth seventh",
				"question-":   "Which colour should the second bicycle shed be painted?",
			} {
				if width, ok := strings.CutPrefix(scenario, prefix); ok && strings.HasSuffix(width, "0") {
					if string(got.Kind)+"-" != prefix || !strings.HasSuffix(strings.TrimSuffix(got.Question, " (Run a command)"), question) || len(got.Options) < 3 || got.Options[2].Keys == nil {
						t.Errorf("read as %+v", got)
					}
				}
			}
		})
	}
}

func TestTitlesNeverContradictTheScreen(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*/*.title")
	told := 0
	for _, path := range paths {
		got := rulesOf(t, filepath.Base(filepath.Dir(path))).ReadTitle(linesOf(t, path)[0])
		if got.State == screen.Unknown {
			continue
		}
		told++
		// Gemini CLI says Ready during its start-up dialogs.
		startUp := strings.Contains(path, "gemini/blocked-auth") || strings.Contains(path, "gemini/blocked-trust")
		if !strings.HasPrefix(filepath.Base(path), string(got.State)) && !startUp {
			t.Errorf("%s read as %s", path, got.State)
		}
	}
	if told < 20 {
		t.Errorf("only %d titles told a state", told)
	}
}

func TestDialogs(t *testing.T) {
	for _, want := range []struct {
		name     string
		kind     fleet.Dialog
		question string
		options  int
		second   string
		keys     string
	}{
		{"claude/blocked-permission", fleet.Permission, "Bash command: touch a; sleep 8", 4, "Yes, and always allow", "2"},
		{"claude/blocked-write-file", fleet.Permission, "Create file: x.txt", 3, "Yes, and switch", "2"},
		{"claude/blocked-exit-plan", fleet.Permission, "Exit plan mode?", 2, "No", "2"},
		{"claude/blocked-question", fleet.Question, "Which colour should it be?", 3, "Blue", "2"},
		{"claude/blocked-api-key", fleet.Auth, "Do you want to use this API key?", 2, "No", "Enter"},
		{"claude/blocked-trust-folder", fleet.Permission, "Trust this folder: /home/dev/agents/ws/claude-firstrun/proj", 2, "Yes", "Down Enter"},
		{"claude/blocked-model-picker", fleet.Permission, "Select model", 5, "Opus", "2"},
		{"codex/blocked-permission", fleet.Permission, "$ touch a; sleep 6", 3, "Yes, and don't", "2"},
		{"codex/blocked-question", fleet.Question, "Which colour should it be?", 3, "Blue", "2"},
		{"codex/blocked-hooks-review", fleet.Permission, "Hooks need review", 3, "Trust all", "2"},
		{"gemini/blocked-permission", fleet.Permission, "Shell: touch a; sleep 6", 3, "Allow for this session", "2"},
		{"gemini/blocked-question", fleet.Question, "Which colour should it be?", 3, "Blue", "2"},
		{"gemini/blocked-auth", fleet.Auth, "How would you like to authenticate for this project?", 3, "Use Gemini", "2"},
		{"opencode/blocked-question", fleet.Question, "Which colour should it be?", 3, "Blue", "2"},
		{"claude/blocked-second-question", fleet.Question, "Which size?", 3, "Small", "2"},
		{"codex/blocked-second-question", fleet.Question, "Which size?", 3, "Small", "2"},
		{"gemini/blocked-second-question", fleet.Question, "Which size?", 3, "Small", "2"},
		{"opencode/blocked-second-question", fleet.Question, "Which size?", 3, "Small", "2"},
		{"claude/blocked-several-choices", fleet.Question, "Which colours?", 4, "[✔] Blue", "2"},
		{"claude/blocked-auto-mode-offer", fleet.Permission, "Make auto mode your default permission mode?", 2, "No", "Down Enter"},
		{"pi/blocked-trust-folder", fleet.Permission, "Trust project folder: /tmp/sh/other", 5, "Trust parent", "Down Enter"},
		{"pi/blocked-auth", fleet.Auth, "Select authentication method:", 3, "Sign in with an API key", "Down Enter"},
		{"copilot/blocked-trust-folder", fleet.Permission, "Confirm folder trust: /tmp/sh/new", 3, "Yes, and remember", "2"},
		{"copilot/blocked-several-choices", fleet.Question, "Which colours?: Colour", 4, "[✔] Blue", "Space"},
		{"copilot/blocked-own-answer", fleet.Question, "Which colours?: Size", 3, "Small", "Up Enter"},
		{"qwen/blocked-trust-folder", fleet.Permission, "Do you trust this folder?", 3, "Trust parent", "2"},
		{"qwen/blocked-several-choices", fleet.Question, "Which colours?", 4, "[✔] Blue", "Space"},
		// Without colour, nothing shows where the selection is.
		{"opencode/blocked-permission", fleet.Permission, "Shell command: $ touch a; sleep 5", 3, "Allow always", ""},
	} {
		got := read(t, want.name)
		if got.Kind != want.kind || got.Question != want.question || len(got.Options) != want.options ||
			!strings.HasPrefix(got.Options[1].Label, want.second) || strings.Join(got.Options[1].Keys, " ") != want.keys {
			t.Errorf("%s read as %+v", want.name, got)
		}
	}
}

func TestPick(t *testing.T) {
	for _, c := range []struct{ dialog, choice, want string }{
		{"blocked-permission", "no", "4"},
		{"blocked-permission", "yes", "1"},
		{"blocked-permission", "yes, and", "not just one"},
		{"blocked-permission", "", "not just one"},
		{"blocked-question", "bl", "2"},
		{"blocked-question", "green", "3 typed"},
		{"blocked-question", "3", "give its words"},
		{"blocked-several-choices", "red", "1"},
		{"blocked-several-choices", "done", "Right"},
	} {
		option, typed, err := read(t, "claude/"+c.dialog).Pick(c.choice)
		got := strings.Join(option.Keys, " ")
		if typed {
			got += " typed"
		}
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestSameDialog(t *testing.T) {
	lines := linesOf(t, "testdata/claude/blocked-permission.txt")
	edited := func(pairs ...string) screen.Reading {
		return rulesOf(t, "claude").Read(strings.Split(strings.NewReplacer(pairs...).Replace(strings.Join(lines, "\n")), "\n"), nil)
	}
	if !edited().SameDialog(edited("❯ 1.", "  1.", "  4.", "❯ 4.")) {
		t.Error("moving the selection made another dialog")
	}
	for _, name := range []string{"claude/blocked-permission", "claude/blocked-question", "codex/blocked-permission", "opencode/blocked-question"} {
		if narrow, wide := read(t, name+"-50"), read(t, name+"-200"); !narrow.SameDialog(wide) {
			t.Errorf("another width made %q into %q", narrow.Wording(), wide.Wording())
		}
	}
	if edited().SameDialog(edited("touch a", "rm -r a")) {
		t.Error("another command is the same dialog")
	}
}

func TestUnknownMenuTakesNoTyping(t *testing.T) {
	rule := strings.Repeat("─", 60)
	for _, agent := range []string{"claude", "codex", "gemini", "opencode", "copilot", "qwen"} {
		for _, marker := range []string{"❯", "›", ">", "●", "┃"} {
			if (agent == "gemini" || agent == "qwen") && marker == ">" || agent == "copilot" && marker == "❯" {
				continue // That is a numbered list in its input box.
			}
			menu := []string{rule, marker + " 1. Frobnicate"}
			menu = append(menu, slices.Repeat([]string{"  2. Leave it"}, 30)...)
			for _, lines := range [][]string{menu, append(slices.Clone(menu), rule, "  pick one"), nil} {
				if got := rulesOf(t, agent).Read(lines, nil); got.Input || got.State == fleet.Waiting {
					t.Errorf("%s read a menu marked %s as %+v", agent, marker, got)
				}
			}
		}
	}
}

func TestFaintTextIsNoDraft(t *testing.T) {
	rule := strings.Repeat("─", 60)
	for typed, want := range map[string]string{
		"\x1b[7mr\x1b[0;2mun the tests\x1b[0m":  "",
		"\x1b[38;5;2mrun the tests\x1b[0m":      "run the tests",
		"\x1b[38;2;2;2;2mrun\x1b[2m the tests":  "run the tests",
		"\x1b[7mr\x1b[0m":                       "r",
		"\x1b[7m \x1b[0m":                       "",
		"\x1b]8;;http://a\x1b\\a\x1b]8;;\x1b\\": "a",
	} {
		if got := rulesOf(t, "claude").Read([]string{rule, "❯\u00a0" + typed, rule}, nil); !got.Input || got.Draft != want {
			t.Errorf("%q read as %+v", typed, got)
		}
	}
}

func TestBadRulesAreNamed(t *testing.T) {
	for source, want := range map[string]string{
		"[[rule]]\nregion='screen'":                                           "needs a name",
		"[[rule]]\nname='a'\nregion='top'":                                    "region must be",
		"[[rule]]\nname='a'\nregion='title'\nstate='ready'":                   "state must be",
		"[[rule]]\nname='a'\nregion='title'\nstate='working'\nkind='auth'":    "only a blocked",
		"[[rule]]\nname='a'\nregion='title'\nstate='blocked'\nkind='riddle'":  "kind must be",
		"[[rule]]\nname='a'\nregion='dialog'\nstate='blocked'\noption='(.*)'": "label",
		"[[rule]]\nmatch=['(']":                                               "missing closing",
		"[input]\ntop='-'":                                                    "needs top, bottom and prompt",
	} {
		var rules screen.Rules
		err := tomlfile.Decode("rules", []byte(source), &rules)
		if err == nil {
			err = rules.Validate()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	var all []screen.Rules
	for _, agent := range builtIn.AgentNames() {
		all = append(all, rulesOf(f, agent))
		for _, name := range []string{"blocked-model-picker-80", "waiting-draft-80"} {
			f.Add(strings.Join(linesOf(f, "testdata/"+agent+"/"+name+".txt"), "\n"))
		}
	}
	f.Add("\x1b[48;2m\x1b[\x1b\xff╹\n╹")
	f.Fuzz(func(t *testing.T, text string) {
		for _, rules := range all {
			if got := rules.Read(strings.Split(text, "\n"), nil); got.Input && got.State == fleet.Blocked {
				t.Errorf("a dialog takes typing: %+v", got)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	rules, lines := rulesOf(b, "claude"), linesOf(b, "testdata/claude/waiting-draft.txt")
	for b.Loop() {
		rules.Read(lines, nil)
	}
}

// A bar marks the cursor, which is hidden if the bar is broken.
func TestOnlyABoxThatHasTheCursorAndNoModeTakesAPrompt(t *testing.T) {
	for _, c := range []struct{ name, agent, screen, want string }{
		{"a long title", "claude", "a title that fills the line ─\n❯\u00a0¦\nRULE", "empty"},
		{"a tall status line", "claude", "RULE\n❯\u00a0¦\nRULE" + strings.Repeat("\n  status", 20) + "\n  esc to cancel", "empty"},
		{"text like its placeholder", "claude", "RULE\n❯\u00a0Try \"this\"¦\nRULE", `draft Try "this"`},
		{"the focus on its footer", "claude", "RULE\n❯\u00a0\nRULE\n  1 shell · Enter to view tasks¦", "its footer"},
		{"its cursor left below", "claude", "RULE\n❯\u00a0\nRULE\n  ? for shortcuts\n¦", "empty"},
		{"shell mode", "claude", "RULE\n!\u00a0¦\nRULE", "shell mode"},
		{"a sub-agent's view", "claude", "RULE\n❯\u00a0¦Message @general-purpose…\nRULE", "the view of its other agents"},
		{"a screen reader", "claude", "manual mode on\n$\u00a0 a\n\nb|", "draft a\n\nb"},
		{"the offer of a summary", "claude", "RULE\nThis session is old.\n❯ 1. Resume from summary (recommended)\n  2. Resume full session as-is\nEnter to confirm¦", "question"},
		{"no colour", "codex", "› old\n\n• Done.\n\n› |Ask Codex to do anything\n\n  model", "empty"},
		{"a numbered list", "codex", "RULE\n› 1. a\n  2. b|\nRULE", "draft 1. a\n2. b"},
		{"an unknown menu", "codex", "Frobnicate?\n\n› 1. Yes¦\n  2. No", "no input"},
		{"a search of its history", "codex", "RULE\n›\nRULE\n  reverse-i-search: |", "no input"},
		{"the offer of a cheaper model", "codex", "  Approaching rate limits\n\n› 1. Switch\n  2. Keep current model\n\n  enter to confirm¦", "question"},
		{"vim's keys", "gemini", "RULE\n >   Press 'i' for INSERT mode.\nRULE\n¦", "empty"},
		{"shell mode", "gemini", "RULE\n !   Type your shell command\nRULE\n¦", "shell mode"},
		{"a screen reader", "gemini", "? for shortcuts\n>    Type your message or @path/to/file¦", "empty"},
		{"a rule further up", "pi", "RULE\n $ ls\nRULE\n\nRULE\na\nb¦\nRULE\n~/shed", "draft a\nb"},
		{"shell mode", "pi", "RULE\n!¦\nRULE\n~/shed", "shell mode"},
		{"the box of a question", "copilot", "RULE\n Copilot needs information.\n Why?\n\n ❯ Other\n\n esc cancel\nRULE\nRULE\n❯ |\nRULE", "question"},
		{"a suggestion", "qwen", "RULE\n> r\x1b[38;5;103mun the tests\x1b[39m\nRULE\n¦", "empty"},
		{"a coloured name", "qwen", "RULE\n> see \x1b[38;5;183m@notes\x1b[39m \u200b\nRULE\n¦", "draft see @notes"},
		{"a see-through theme", "opencode", "\n  ┃\n  ┃  |\n  ┃\n  ┃  Build\n\n   ctrl+p", "empty"},
		{"a dialog that lacks its command yet", "opencode", "\n  ┃  △ Permission required\n  ┃    # Shell command\n  ┃\n  ┃   Allow once   Reject¦", "no input"},
		{"a dialog", "opencode", "\n  ┃  △ Permission required\n  ┃    # Shell command\n  ┃  $ ls\n  ┃   Allow once   Reject¦", "permission"},
		{"a caption that wraps", "opencode", "\n  ┃\n  ┃  |\n  ┃\n  ┃  Buil\n  ┃  d\n  ┃\n  ╹▀▀", "empty"},
		{"shell mode", "opencode", "\n  ┃\n  ┃  |\n  ┃\n  ┃  Shell\n  ╹▀▀", "shell mode"},
	} {
		shown := strings.ReplaceAll(c.screen, "RULE", strings.Repeat("─", 40))
		above := strings.Split(shown[:strings.IndexAny(shown, "|¦")], "\n")
		cursor := screen.Cursor{Row: len(above) - 1, Column: len([]rune(above[len(above)-1])), Shown: strings.Contains(shown, "|")}
		reading := rulesOf(t, c.agent).Read(strings.Split(strings.NewReplacer("|", "", "¦", "").Replace(shown), "\n"), &cursor)
		got := cmp.Or(reading.Mode, string(reading.Kind), "no input")
		if reading.Input && reading.Draft == "" {
			got = "empty"
		} else if reading.Input {
			got = "draft " + reading.Draft
		}
		if got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.agent, c.name, got, c.want)
		}
	}
}

func TestOnlyScreensThatShowASignHaveIt(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*/*.txt")
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(path, "testdata/"), ".txt")
		got, jobs := read(t, name), 0
		if strings.HasSuffix(name, "-background") {
			jobs = 2
		}
		if got.Retrying != strings.HasSuffix(name, "api-retry") || got.State == fleet.Waiting && got.Background != jobs ||
			(got.Trouble == fleet.TroubleUsageLimit) != strings.HasSuffix(name, "blocked-usage-limit") {
			t.Errorf("%s read as %+v", name, got)
		}
	}
}

func TestChatterIsLeftOutOfAScreen(t *testing.T) {
	for _, width := range []string{"50", "200"} {
		left := strings.Join(rulesOf(t, "qwen").WithoutChatter(linesOf(t, "testdata/qwen/working-streaming-"+width+".txt")), "\n")
		if at := strings.LastIndex(left, "Streaming step"); at < 0 || strings.Contains(left[at:], "cancel") || strings.Contains(left[at:], "..") {
			t.Errorf("at %s columns, what is left is\n%s", width, left)
		}
	}
}

func TestLimitDialogThatSpendsMoneyIsNoQuestion(t *testing.T) {
	lines := linesOf(t, "testdata/gemini/blocked-usage-limit.txt")
	for option, want := range map[string]fleet.Dialog{"Keep trying": fleet.Question, "Use credits": fleet.Permission} {
		shown := strings.Split(strings.ReplaceAll(strings.Join(lines, "\n"), "Keep trying", option), "\n")
		if got := rulesOf(t, "gemini").Read(shown, nil); got.Kind != want || got.Question != "Usage limit reached for gemini-2.5-flash." {
			t.Errorf("with %s: %+v", option, got)
		}
	}
}
