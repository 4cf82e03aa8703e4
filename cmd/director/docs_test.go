package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"director/internal/testkit/sandbox"
)

func readDoc(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// standIn is an agent that answers its first prompt, and then any line.
const standIn = `command = ["sh", "-c", '''
say() { printf '\033]7501;state=%s:msg=%s\a' "$1" "$(printf %s "$2" | base64)"; }
case $1 in "") say idle ;; Find*) say done "Totals are floats." ;; *) say done Done. ;; esac
while read -r _; do say working; say done; done''', "agent"]
[launch]
prompt = ["{prompt}"]
`

var varying = regexp.MustCompile(`\b[a-z][a-z0-9]{7}\b|\b\d+[sm]\b| +`)

func TestTheScriptingPagePrintsWhatItShows(t *testing.T) {
	t.Parallel()
	f := sandbox.New(t)
	f.Write(filepath.Join(f.Home.Config, "agents", "stand-in.toml"), standIn)
	f.Configure(`default_agent = "stand-in"`)
	steps := regexp.MustCompile("(?m)^\\$ (.*)\n((?:(?:[^$`]|`[^`]).*\n)*)").FindAllStringSubmatch(readDoc(t, "scripting.md"), -1)
	if len(steps) < 10 {
		t.Fatalf("found only %d commands", len(steps))
	}
	for _, step := range steps {
		shell := exec.Command("sh", "-c", step[1])
		shell.Dir, shell.Env = f.Dir, f.Env
		if got, err := shell.CombinedOutput(); err != nil || varying.ReplaceAllString(string(got), "") != varying.ReplaceAllString(step[2], "") {
			t.Fatalf("%s: %v\ngot:\n%swant:\n%s", step[1], err, got, step[2])
		}
	}
}

func TestTheReferencesAreCurrent(t *testing.T) {
	f := sandbox.New(t)
	for _, name := range []string{"commands", "config"} {
		if f.Run("_reference", name) != readDoc(t, name+".md") {
			t.Errorf("docs/%s.md is out of date: run `task docs`", name)
		}
	}
}
