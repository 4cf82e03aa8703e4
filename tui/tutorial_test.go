package tui

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"director/tui/internal/ui"
)

// tutorialKeys is what the tutorial means by each key that it names.
var tutorialKeys = map[string][]ui.ActionName{
	"?": {"help"}, ":": {"palette"}, "q": {"quit"}, "j": {"down"}, "k": {"up"},
	"enter": {"open", "confirm"}, "esc": {"back", "cancel"}, "tab": {"next_red", "next_field"}, "ctrl+]": {"come_back"},
	"n": {"new"}, "p": {"reply"}, "i": {"explain"}, "x": {"stop"}, "c": {"read", "comment"},
	"d": {"diff"}, "S": {"send_comments"}, "r": {"refresh"}, "L": {"land"},
	"w": {"workflows"}, "$": {"budget"}, "!": {"decide"}, "t": {"tasks"}, "M": {"missions"},
	"v": {"map"}, "u": {"usage"}, "D": {"digest"},
}

func TestTheTutorialsKeysDoWhatItSays(t *testing.T) {
	page, err := os.ReadFile("../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]bool{}
	for _, span := range regexp.MustCompile("(badge )?`([^`\n]+)`").FindAllStringSubmatch(strings.ReplaceAll(string(page), "```", ""), -1) {
		if badge, key := span[1] != "", span[2]; !badge && isKey(key) {
			named[key] = true
			if tutorialKeys[key] == nil {
				t.Errorf("the tutorial names %s: add what it means to tutorialKeys", key)
			}
		}
	}
	bound := map[ui.ActionName][]string{}
	for _, s := range actionTable() {
		for _, a := range s.actions {
			bound[a.name] = a.keys
		}
	}
	for key, actions := range tutorialKeys {
		if !named[key] {
			t.Errorf("the tutorial no longer names %s", key)
		}
		for _, name := range actions {
			if !slices.Contains(bound[name], key) {
				t.Errorf("the tutorial presses %s for %s, whose keys are %q", key, name, bound[name])
			}
		}
	}
}
