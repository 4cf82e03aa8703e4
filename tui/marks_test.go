package tui

import (
	"testing"

	"director/fleet"
	"director/internal/api"
)

func TestMarksTakeARowATeamOrAGroup(t *testing.T) {
	r := billing(t).hit("j", "a").sees("▌✓ ◐ W 2", "✓ 1 marked", "p prompt", "x stop", "esc unmark")
	r.hit("A").sees("✓ 2 marked").hit("A").lacks("marked")
	r.hit("g", "a").sees("✓ 4 marked").hit("v").sees("✓ ● design").hit("v")
	r.resize(30, 16).sees("✓ 4 p prompt x stop esc").hit("esc").lacks("✓ 4")
}

func TestAMarkGoesWithItsSession(t *testing.T) {
	r := billing(t).hit("G", "a")
	r.fleet.Forget("scratch")
	r.publish().lacks("marked").hit("x").sees("Stop fix readme?")
}

func TestHiddenMarksAreNamedBeforeAnythingIsDone(t *testing.T) {
	for _, key := range []string{"p", "x", "z", "Z", "m", "R", "I"} {
		r := billing(t).hit("A", "/", "triage", "enter", "a").sees("5 marked, 4 hidden")
		r.hit(key).sees("Hidden, and included:", "invoice api")
	}
	billing(t).hit("A", "space").sees("+4 ✓4", "4 hidden").hit("z").sees("Snooze 4 sessions?")
}

func TestAPromptForAgentsLeavesShellsOut(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		r.fleet.Sessions["fix readme"].Program.Agent = "shell"
		r.publish()
		r.answer(api.Prompt.Path, api.Receipt{}).press("G", "a", "k", "a", "p").sees("Prompt for scratch", "Left out: fix readme.")
		r.press("rm the logs", "enter").sees("Sent to scratch.").lacks("marked")
		r.sent(api.Prompt.Path, `"session":"scratch"`, "rm the logs")
	})
}

func TestThoseThatFailAreNamedAndStayMarked(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		r.resize(120, 30)
		kept := api.Ended{Error: "its worktree has 1 untracked file: see to that, or use --force"}
		kept.ID = "fixtures"
		r.answer(api.End.Path, []api.Ended{kept}).press("j", "A", "x", "r")
		r.sent(api.End.Path, `"sessions":["invoice api","fixtures"]`, `"stop":true`, `"remove":true`)
		r.sees("Removed invoice api.", "Could not remove fixtures. Its worktree has 1 untracked file.", "✓ 1 marked")
		r.press("esc").lacks("marked", "Could not")
	})
}

func TestAMissionTakesOnlyTheMarksOfItsHost(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		r.resize(70, 30).deliver(hostsMsg{farHost("indexer", api.Connected)})
		r.answer(api.ChangeSession.Path, api.Session{}).press("G", "a", "k", "a", "m", "flaky", "enter")
		r.sent(api.ChangeSession.Path, `"session":"scratch"`, `"mission":"Flaky tests"`)
		r.sees("Attached scratch.", "Could not attach indexer@big. The mission Flaky tests is on another host.", "✓ 1 marked")
	})
}

func TestPruningRemovesOnlyWhatItHasListed(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		r.fleet.End("scratch", fleet.Ending{}, noon)
		r.fleet.End("triage", fleet.Ending{}, noon)
		r.resize(120, 30).publish()
		r.answer(api.Prune.Path, api.Pruning{Steps: []api.FinishStep{{Session: "scratch", Remove: true}, {Session: "triage", Reason: "its team goes on"}}})
		r.press(":", "prune", "enter").sees("It removes scratch", "It keeps triage: its team goes on.")
		r.press("y").sees("Removed scratch.")
		r.sent(api.Prune.Path, `"sessions":["scratch"]`)
	})
}
