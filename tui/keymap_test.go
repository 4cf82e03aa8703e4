package tui

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"director/internal/config"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

func TestNoKeyHasTwoMeanings(t *testing.T) {
	taken := map[string]scope{}
	for _, s := range actionTable() {
		for _, a := range s.actions {
			for _, name := range a.keys {
				if taken[name]&a.scope() != 0 || !isKey(name) {
					t.Errorf("%s: %q is no key, or is another action's", a.name, name)
				}
				taken[name] |= a.scope()
			}
		}
	}
}

func TestTheFooterAndTheHelpFollowARebinding(t *testing.T) {
	r := billing(t, func(o *Options, _ *environment) {
		o.Config.Keys = config.Keys{"role": {"n", "f2"}, "reply": {"f3"}, "cancel": {"ctrl+g"}, "stop": {}}
	}).resize(140, 50)
	r.sees("f3 answer").lacks("n new", "x stop").hit("r", "x").lacks("Role of", "Stop design")
	r.hit("f2").sees("Role of design", "ctrl+g cancel").hit("esc").sees("Role of").hit("ctrl+g", "?").sees("n f2 Declare a role")
}

func TestABadRebindingIsRefused(t *testing.T) {
	for want, keys := range map[string]config.Keys{
		"config.toml: keys.rolle: there is no such action": {"rolle": {"r"}},
		`keys.role: "Ctrl-R" is not a key`:                 {"role": {"Ctrl-R"}},
		`keys.new: "a" is given to keys.role too`:          {"role": {"a"}, "new": {"a"}},
	} {
		if _, err := newKeymap(keys, "config.toml"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const keysPreface = `# Keys

<!-- Made from tui/actions.go by: go test ./tui -run KeyReference -update -->

'?' lists the keys in the dashboard, and ':' opens the palette, which finds any action by name, with or without a key.
To rebind an action, give its name a list of keys in 'config.toml':

'''toml
[keys]
next_red = ["tab", "."]
role = ["f2"]
stop = []
'''

A key is a character, or a name such as 'enter', 'space', 'up', 'pgdown', 'f2', 'ctrl+n' or 'alt+j'.
The list replaces the keys of the action, and takes each key from any action that had it. The footer and the help follow.
The reader and the diff have keys of their own, and take 'up', 'down', 'top', 'bottom', 'page_up', 'page_down', 'palette' and 'help' from the rail. There 'quit' only closes them.
The diff also takes 'land', 'update', 'review', 'pull_request', 'feedback' and 'landings'.

Two kinds of key are fixed: those that edit a field, and the letters that a menu shows beside its choices.
A session never gets the keys of 'come_back', which must be function keys or have ctrl or alt. Gemini CLI uses F12, and vim 'ctrl+]'.

In a field, 'alt+b' and 'alt+f' move by words, as do the arrows with alt or ctrl. 'ctrl+w' and 'alt+d' delete a word,
'ctrl+a' and 'ctrl+e' go to the ends of the line, and 'ctrl+u' and 'ctrl+k' delete up to them. Only 'confirm' and 'cancel' leave a field.
`

func TestKeyReference(t *testing.T) {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(keysPreface, "'", "`"))
	for _, s := range firstDayFirst(actionTable()) {
		fmt.Fprintf(&page, "\n## %s\n\n| Keys | Does | Action |\n|---|---|---|\n", s.title)
		for _, a := range s.actions {
			keys := "`" + strings.Join(a.keys, "` `") + "`"
			if len(a.keys) == 0 {
				keys = "in the palette"
			}
			fmt.Fprintf(&page, "| %s | %s | `%s` |\n", keys, a.help, a.name)
		}
	}
	const path = "../docs/keys.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, _ := os.ReadFile(path); string(have) != page.String() {
		t.Error("docs/keys.md is out of date: run go test ./tui -run KeyReference -update")
	}
}
