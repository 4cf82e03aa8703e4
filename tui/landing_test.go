package tui

import (
	"testing"

	"director/fleet"
	"director/internal/api"
)

func withWork(t *testing.T, test func(*liveRig)) {
	withLibrary(t, nil, func(r *liveRig) {
		r.resize(120, 30).withWork()
		test(r.answer(api.PlanLanding.Path, fullPlan))
	})
}

func TestRowsShowWhereTheWorkStands(t *testing.T) {
	r := billing(t).resize(79, 20).withWork()
	r.sees("design #41 ✕", "invoice api ⚡ schema", "fix readme ↓ checking", "schema ↓ refused", "fixtures #42 ✓ approved stale", "triage PR unknown")
	r.resize(30, 20).sees("#41 ✕", "⚡", "↓✕", "#42✓?")
	r.resize(79, 30).hit("j", "i").sees("conflicts with that of")
	r.hit("esc", "v").sees("#41 ✕", "⚡ schema")
	crowd(t, 7).withWork().resize(30, 20).sees("long l… ↓✕", "…5 #?")
}

func TestNothingLandsBeforeItHasBeenDescribed(t *testing.T) {
	r := billing(t).withWork().hit("L", "y", "enter").sees("Land design?", "Looking…").lacks("Landing design")
	r.hit("esc").publish().hit("L").sees("design has no worktree of its own.")
}

func TestALandingSaysWhatItWillDoAndItsRefusalStays(t *testing.T) {
	withWork(t, func(r *liveRig) {
		refused := api.Landing{ID: "two", Name: "design", State: fleet.LandingRefused, Reason: "the check failed", Output: "FAIL  TestRound\x1b[2J"}
		r.answer(api.LandWork.Path, []api.Landing{refused}).answer(api.ListLandings.Path, []api.Landing{refused})
		r.press("L").sees("This lands 2 commits of rounding on main.", "conflicts with main in round.go", "Uncommitted work in 1 file", "make test", "behind 1 landing")
		r.press("tab", "s", "enter").sees("a commit needs a message")
		r.press("Round up", "enter", "j").sees("Landing design failed. The check failed. Q has more.")
		r.sent(api.LandWork.Path, `"sessions":["design"]`, `"squash":true`, `"remove":true`, `"message":"Round up"`)
		r.press("Q").sees("checking fix readme", "refused design")
		r.press("j", "enter").sees("FAIL TestRound")
		r.answer(api.CancelLanding.Path, api.Landing{}).press("q", "k", "enter", "y")
		r.sent(api.CancelLanding.Path, `"fix readme"`)
		r.press("esc", "esc").lacks("failed")
	})
}

func TestUpdatesAndPullRequestsAreDescribedFirstInTheDiffToo(t *testing.T) {
	withWork(t, func(r *liveRig) {
		r.answer(api.ShowChanges.Path, changesOf("first", roundPatch))
		r.answer(api.UpdateBase.Path, api.BaseUpdate{Outcome: api.UpdateConflicts, Base: "main", Conflicts: []string{"round.go"}, Prompted: true})
		r.press("d", "B").sees("This merges 3 commits of main into rounding.", "until the turn has ended")
		r.press("y").sees("main conflicts in round.go. design is asked")

		r.answer(api.OpenPull.Path, api.PullResult{Branch: "rounding", Base: "main", Remote: "origin", Body: "Why it matters", Commits: 2, Carried: 1, PullRequest: api.PullRequest{Number: 7}})
		r.press("O").sees("This pushes 2 commits of rounding to origin", "also publishes 1 commit")
		r.sent(api.OpenPull.Path, `"dry_run":true`)
		r.press("b").sees("Why it matters")
		r.press("q", "d").sees("Opened #7")
		r.sent(api.OpenPull.Path, `"draft":true,"env"`)

		r.answer(api.SendFeedback.Path, api.Receipt{}).press("F").sees("Sent the feedback on #41 to design.")
		r.press("esc", "j", "F").sees("invoice api has no pull request.")
	})
}

func TestFinishingAMissionListsFirst(t *testing.T) {
	withWork(t, func(r *liveRig) {
		r.answer(api.FinishMission.Path, api.Finish{OpenTasks: 2, Steps: []api.FinishStep{
			{Name: "design", Stop: true, Remove: true}, {Name: "schema", Stop: true, Reason: "it has unmerged commits"},
		}})
		r.press("M", "f").sees("It stops design and schema.", "It removes design", "It keeps schema: it has unmerged commits.", "2 tasks open")
		r.sent(api.FinishMission.Path, `{"mission":"Billing rewrite"}`)
		r.press("l", "q", "y").sees("Billing rewrite is complete. Kept schema.")
		r.sent(api.FinishMission.Path, `"yes":true`)
	})
}

func TestProposalsWithNothingToWarnOf(t *testing.T) {
	withWork(t, func(r *liveRig) {
		r.answer(api.PlanLanding.Path, api.LandingPlan{Branch: "rounding", Base: "main", Ahead: 1, Behind: 1}).answer(api.FinishMission.Path, api.Finish{})
		r.press("L").sees("This lands 1 commit", "Nothing checks it").lacks("conflict")
		r.press("esc", "B").sees("This merges 1 commit").lacks("conflict")
		r.answer(api.UpdateBase.Path, api.BaseUpdate{Outcome: api.Updated, Base: "main", Branch: "rounding"})
		r.press("y").sees("Merged main into rounding.")
		r.press("M", "f").sees("It lands nothing.").lacks("It stops")
	})
}

func TestALandingThatWouldBeRefusedIsNotOffered(t *testing.T) {
	withWork(t, func(r *liveRig) {
		r.answer(api.PlanLanding.Path, api.LandingPlan{Ahead: 1, Refusal: "its review is open; to land it with no review, run `director workflow cancel`"})
		r.press("L").sees("Its review is open.").lacks("Land it")
		r.answer(api.PlanLanding.Path, api.LandingPlan{Ahead: 1, Refusal: "not trusted: run `director worktree trust`"})
		r.press("esc", "L").sees("Not trusted").lacks("director worktree")
	})
}

func TestTheQueuesCursorStaysOnALandingThatEnds(t *testing.T) {
	withWork(t, func(r *liveRig) {
		old := api.Landing{ID: "old", Name: "design", State: fleet.LandingDone}
		r.answer(api.ListLandings.Path, []api.Landing{old}).press("Q", "enter", "n").sees("▌checking fix readme")
		r.answer(api.ListLandings.Path, []api.Landing{old, {ID: "one", Name: "fix readme", State: fleet.LandingRefused, Since: noon}})
		r.runner.start(r.update(snapshotMsg{r.snapshot()}))
		r.settle()
		r.sees("▌refused fix readme")
	})
}
