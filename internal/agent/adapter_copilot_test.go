package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAFreeCommandThatExpandsNothingIsAllowed(t *testing.T) {
	free := []string{"director session report", "director message inbox"}
	for line, want := range map[string]bool{
		"director message inbox":                                     true,
		"director message inbox --json && director session report x": true,
		`director session report 'it $(is) done; "all"'`:             true,
		"director session report \"two\nlines, \\\"quoted\\\"\"":     true,
		"director session spawn":                                     false,
		"director message inboxes":                                   false,
		"director message inbox &&":                                  false,
		"director message inbox && touch x":                          false,
		"director message inbox; touch x":                            false,
		"director message inbox\ntouch x":                            false,
		"director message inbox | sh":                                false,
		"director message inbox & touch x":                           false,
		"director message inbox >x":                                  false,
		"director session report $(touch x)":                         false,
		`director session report "$(touch x)"`:                       false,
		"director session report \"`touch x`\"":                      false,
		`director session report "a\\" ; touch x ; "b"`:              false,
		`director session report \' ; touch x ; \'`:                  false,
		"PATH=. director message inbox":                              false,
	} {
		if runsOnly(free, line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}

func TestCopilotsHookYieldsToTheUsersDenials(t *testing.T) {
	for args, want := range map[string]bool{
		"--deny-tool=shell":                      true,
		"--deny-tool write shell(director:*)":    true,
		"--deny-tool=write,shell(director)":      true,
		"--deny-tool shell(rm)":                  false,
		"--deny-tool write --allow-tool shell":   false,
		"--interactive=--deny-tool=shell --yolo": false,
	} {
		if deniesDirector(strings.Fields(args)) != want {
			t.Errorf("%s: want %v", args, want)
		}
	}
	for file, want := range map[string]bool{"copilot/hooks/own.json": true, "repo/.github/hooks/own.json": true, "repo/other.json": false} {
		root := t.TempDir()
		put(t, filepath.Join(root, file), `{"hooks": {"permissionRequest": []}}`)
		if (copilot{}).mayDeny(&equipment{folder: filepath.Join(root, "copilot"), dir: filepath.Join(root, "repo", "below")}) != want {
			t.Errorf("with %s: want %v", file, want)
		}
	}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
