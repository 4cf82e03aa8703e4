package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"director/internal/api"
)

func withAgents(t *testing.T, test func(*liveRig)) {
	withLibrary(t, nil, func(r *liveRig) {
		test(r.answer(api.Spawn.Path, api.Session{}).answer(api.ListAgents.Path, []api.Agent{
			{Name: "claude", Default: true, Installed: true, Lacks: map[api.Ability]string{}},
			{Name: "codex", Installed: true, Lacks: map[api.Ability]string{}},
		}))
	})
}

func TestTheFormRemembersTheLastChoices(t *testing.T) {
	withAgents(t, func(r *liveRig) {
		r.press("n", "Fix it", "tab", "one", "tab", "/srv", "tab", "right", "tab", "mini", "tab", "space", "enter")
		r.sent(api.Spawn.Path, `"prompt":"Fix it"`, `"name":"one"`, `"agent":"codex"`, `"model":"mini"`, `"worktree":true`)

		// A model belongs to its agent.
		r.press("n").sees("▌Prompt", "Name optional", "Folder /srv/", "Agent codex", "Model mini", "Worktree yes")
		r.press("tab", "tab", "tab", "left").lacks("mini")
		r.press("right").sees("Model mini")

		// Another dashboard has them before the agents are listed, and keeps its own folder if it was opened elsewhere.
		next := billing(r.t, func(o *Options, env *environment) { o.Home, env.dir = r.options.Home, "/blog" })
		next.hit("n").sees("Folder /blog/", "Agent codex", "Model mini")

		r.answer(api.ListAgents.Path, []api.Agent{{Name: "claude", Default: true, Lacks: map[api.Ability]string{}}})
		r.press("esc", "n").sees("Agent claude").lacks("mini")
	})
}

func TestTheFormTakesArgumentsAndAPromptFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "brief.md")
	if err := os.WriteFile(file, []byte("The brief.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	withAgents(t, func(r *liveRig) {
		r.press("n", "Read:", "shift+tab", "space", "tab", "tab", "tab", "--add-dir 'a b", "enter").sees("arguments cannot be split")
		r.press("'", "tab", file+"x", "enter").sees("cannot read the prompt")
		r.press("backspace", "enter").sent(api.Spawn.Path, `"agent":"claude"`, `"args":["--add-dir","a b"]`, `"prompt":"Read:\n\nThe brief."`)
		r.press("n", "tab", "tab", "tab", "left", "left", "tab", "top -d 5", "enter").sent(api.Spawn.Path, `"name":"top"`, `"args":["sh","-c","top -d 5"]`)
	})
}

func TestALongTaskCanBeRead(t *testing.T) {
	r := billing(t).resize(30, 20)
	r.must(r.fleet.RenameTask("Billing rewrite", 2, strings.Repeat("word ", 20)+"END"))
	r.publish().hit("t").lacks("END").hit("down").sees("END").hit("enter").sees("Task 2", "END")
}

func TestOnlyTheSettingsThatWereShownAreTrusted(t *testing.T) {
	withAgents(t, func(r *liveRig) {
		r.answer(api.ShowTrust.Path, api.RepositoryTrust{File: "/shop/.director.toml", Setup: "npm ci", Digest: "abc"}).answer(api.Trust.Path, api.RepositoryTrust{})
		r.press(":", "trust", "enter").sees(`It runs there: "npm ci"`)
		r.press("y").sent(api.Trust.Path, `"dir":"/shop"`, `"digest":"abc"`)
	})
}
