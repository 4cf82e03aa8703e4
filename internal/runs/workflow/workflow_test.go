package workflow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/runs/workflow"
)

func withFile(t *testing.T, name, text string) workflow.Catalog {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "workflows"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "workflows", name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return workflow.Load(dir)
}

func TestEachMistakeHasItsFileAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n\n[author":                      "line 3",
		"\nworktrees = true":               `line 2: unknown key "worktrees"`,
		"\nworktree = 'yes'":               "line 2",
		"[author]\nrole = 'reviewer'":      "line 2: a Reviewer cannot be declared",
		"[author]\n\nprompt = 'Do it'":     "line 3: a prompt must have {task}",
		"[reviewer]\nrounds = 0":           "line 2: rounds must be",
		"[reviewer]\nrounds = 'many'":      "line 2: rounds must be",
		"[reviewer]\nprompt = 3":           "line 2",
		"[reviewer]\nprompt = ['a']":       "line 2",
		"\n[[reviewer]]":                   "line 2",
		"worktree = true\nworktree = true": "line 2",
		"[author]\n[author]":               "line 2",
	} {
		catalog := withFile(t, "bad.toml", text)
		if _, err := catalog.Find("bad"); err == nil || !strings.Contains(err.Error(), "bad.toml, "+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
		for _, name := range []fleet.WorkflowName{"mission", "standalone", "standalone-with-review"} {
			if _, err := catalog.Find(name); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestAShortFileBorrowsTheRest(t *testing.T) {
	w, err := withFile(t, "Standalone-With-Review.toml", "\uFEFF[reviewer]\r\nagent = 'codex'\r\n").Find("standalone-with-review")
	if err != nil {
		t.Fatal(err)
	}
	if !w.Worktree || w.Reviewer.Agent != "codex" || w.Reviewer.Rounds.Count != 3 ||
		!strings.Contains(w.Author.Prompt.Text, "workflow submit") || !strings.Contains(w.Reviewer.Prompt.Text, "workflow approve") {
		t.Errorf("got %+v with %+v", w, w.Reviewer)
	}
}

func TestWhatIsFilledInStaysText(t *testing.T) {
	run := &fleet.Run{Task: "print {commit}", Rounds: []fleet.Round{{Verdict: fleet.Reject, Notes: "{task}"}, {Commit: "abc"}}}
	got := workflow.Form{Text: "{task}|{commit}|{defects}|{base}|{other}"}.Fill(run, &fleet.Worktree{Base: "refs/heads/a/b"})
	if want := "print {commit}|abc|{task}|a/b|{other}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
