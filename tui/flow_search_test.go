package tui

import (
	"errors"
	"testing"

	"director/internal/api"
)

func TestASearchOpensTheReaderAtItsMatchAndIsStillThereAfterwards(t *testing.T) {
	withLibrary(t, turns(2000), func(r *liveRig) {
		r.press("S", "answer 77").sees("design", "claude · 7 more", "▌ answer 77.", "answer 770.").lacks("answer 773.")
		r.press("down", "enter").sees("question 770.", "▌ answer 770.", "2 of 11")
		r.press("esc").sees("Search", "▌ answer 770.")
		r.press("x").sees("Nothing matches")
		r.press("backspace", "enter", "o").on("design").lacks("Search")
	})
}

func TestASearchWithHostsOutOfReachSaysSo(t *testing.T) {
	withLibrary(t, turns(2), func(r *liveRig) {
		r.deliver(hostsMsg{{Host: api.Host{Name: "big", State: api.Connecting}}})
		r.press("S", "answer").sees("answer 2.", "@big It is out of reach.", "1 conversation")
	})
}

func TestTypingAWordSearchesOnce(t *testing.T) {
	withLibrary(t, turns(2), func(r *liveRig) {
		r.press("S", "answer")
		if searches := r.asked[api.Searches.Path]; len(searches) != 1 {
			t.Errorf("it asked for %q", searches)
		}
	})
}

func TestASearchStopsAtItsCap(t *testing.T) {
	withLibrary(t, turns(maxMatches+10), func(r *liveRig) {
		if r.press("S", "answer").sees("too many to list"); r.open != 0 {
			t.Errorf("%d requests go on", r.open)
		}
	})
}

func TestAConversationThatIsNoSessionsCanBeContinuedOrElseForked(t *testing.T) {
	withLibrary(t, turns(2), func(r *liveRig) {
		r.press("S", "pelican").sees("Nothing matches")
		r.press("tab").sees("[x]", "An old idea", "codex · no session")
		r.answer(api.Import.Path, api.Error{CanFork: true, Message: "Codex has it open: end that first. --fork continues a copy"})
		r.press("enter", "o", "idea", "enter").sees("Continue a copy?", "Codex has it open: end that first.").lacks("--fork")
		r.press("esc").sees("Continue in a new session", "Name idea")
		r.press("enter").answer(api.Import.Path, api.Session{ID: "triage"}).press("f").on("triage").lacks("Continue", "Search")
		r.sent(api.Import.Path, `"id":"outside"`, `"fork":true`, `"name":"idea"`)
	})
}

func TestARefusedForkKeepsItsForm(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		r.answer(api.Fork.Path, api.Error{Message: "the name is taken"})
		r.press("f", "twin", "tab", "opus", "tab", "right", "tab", "try again", "enter").sees("the name is taken", "Fork design", "twin", "try again")
		r.answer(api.Fork.Path, api.Session{ID: "triage"}).press("enter").on("triage")
		r.sent(api.Fork.Path, `"session":"design"`, `"name":"twin"`, `"model":"opus"`, `"worktree":true`, `"prompt":"try again"`)
	})
}

func TestAnAgentThatCannotBeForkedSaysWhy(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		r.answer(api.ListAgents.Path, []api.Agent{{Name: "claude", Title: "Claude Code", Lacks: map[api.Ability]string{api.CanFork: "it has no way to"}}})
		r.press("f").sees("Claude Code cannot be forked: it has no way to.").lacks("Fork design")
		r.hit("xy").lacks("Stop design")
	})
}

func TestTheFormChoosesAModelAndAPastConversation(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		r.answer(api.ListConversations.Path, []api.Conversation{{ID: "old", Agent: "codex", Title: "An old idea with a very long title, about pelicans", Dir: "/home/me/birds", Updated: noon, InUse: true}})
		r.answer(api.Spawn.Path, api.Session{}).answer(api.Import.Path, api.Session{})
		r.press("n", "tab", "tab", "tab", "tab", "opus", "enter").sent(api.Spawn.Path, `"model":"opus"`)
		r.press("n", "shift+tab", "space").sees("or 1 past conversation")
		r.press("pelicans", "enter").sees("An old idea", "in use · code", "Folder ~/birds", "Agent codex")
		r.press("enter").sent(api.Import.Path, `"id":"old"`, `"dir":""`)
	})
}

func TestTheModelIsAskedForOnlyWhereItCounts(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		r.answer(api.ListAgents.Path, []api.Agent{
			{Name: "claude", Default: true, Lacks: map[api.Ability]string{}},
			{Name: "shell", Installed: true, Lacks: map[api.Ability]string{api.CanPickModel: "it is no agent"}},
			{Name: "older", Installed: true},
		}).answer(api.ListWorkflows.Path, []api.Workflow{{Name: "solo"}}).answer(api.StartRun.Path, api.Run{})
		r.press("n", "tab", "tab", "tab").sees("Model")
		for _, agent := range []string{"shell", "older", "command", "service"} {
			r.press("right").sees("‹ " + agent).lacks("Model")
		}
		r.press("esc", "w", "n", "tab", "tab", "tab", "tab", "tab", "opus", "enter").sent(api.StartRun.Path, `"model":"opus"`)
	})
}

func TestThePreviewNamesTheModelAndTheFilterFindsIt(t *testing.T) {
	r := billing(t)
	r.fleet.Sessions["triage"].Program.Model = "opus"
	r.publish().hit("/", "opus", "enter").on("triage").sees("claude · opus")
}

func TestARefusalLosesItsAdvice(t *testing.T) {
	for refusal, want := range map[string]string{
		"there is no conversation \"a\": see `director conversation list`":             `there is no conversation "a"`,
		"that conversation is session 1's, which `director session restart 1` resumes": "that conversation is session 1's",
		`its folder "/a.b" is gone: --fork --dir DIR continues a copy in another`:      `its folder "/a.b" is gone`,
		"git said: unknown option --x":                                                 "git said: unknown option --x",
	} {
		if got := withoutAdvice(errors.New(refusal)).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
