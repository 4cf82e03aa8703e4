package tui

import (
	"testing"

	"director/fleet"
	"director/internal/api"
)

// twoRepositories has sessions in shop and blog, one of them in a worktree, and one in neither.
func twoRepositories(r *rig) *rig {
	add := func(name string, agent fleet.AgentName, dir, repository, branch string, status fleet.Status) {
		r.add(name, "", "", status, 3)
		s := r.fleet.Sessions[fleet.SessionID(name)]
		s.Program.Agent, s.Program.Dir, s.Process.Agent = agent, dir, true
		s.Changes = fleet.Changes{Repository: repository, Branch: branch}
	}
	const shop, blog = "/home/me/src/shop", "/home/me/src/blog"
	add("migrate-legacy-renderer-frontend", "claude", shop, shop, "main", fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Permission})
	add("migrate-legacy-renderer-backend", "codex", "/state/worktrees/x1", shop, "speedup", fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Question})
	add("blog", "claude", blog+"/drafts", blog, "main", fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleAPIError})
	add("notes on all that is left to do", "claude", "/home/me", "", "", fleet.Status{State: fleet.Waiting})
	r.fleet.Sessions["blog"].Unnamed = true
	r.fleet.NotePrompt("blog", "Write about the new renderer at length.")
	return r.publish()
}

func TestAt30ColumnsNamesAndNeedsStillDiffer(t *testing.T) {
	r := twoRepositories(newRig(t)).resize(30, 12)
	r.sees("…frontend y/n 3m", "…backend ? 3m", "Write about the… err 3m", "notes on all that is… 3m")
	r.hit("v").sees("…frontend", "…backend", "Write about")
}

func TestARowHasOnlyTheColumnsInWhichRowsDiffer(t *testing.T) {
	r := twoRepositories(newRig(t, railAlone)).resize(110, 20)
	r.spend("blog", "claude-opus-4", 0, costing(0.00042))
	r.spend("migrate-legacy-renderer-frontend", "claude-opus-4", 0, costing(2))
	r.publish().sees("approval 3m shop claude $2.00", "question 3m shop codex", "error 3m blog claude <$0.01").lacks("opus")
	r.hit("o", "o").sees("approval 3m claude $2.00")
	billing(t, railAlone).lacks("claude")
}

func TestTheOrderKeyGoesRoundMissionAttentionAndRepository(t *testing.T) {
	r := twoRepositories(newRig(t, railAlone)).resize(60, 20).hit("j")
	r.hit("o").sees("▾ Needs you").hit("o").on("migrate-legacy-renderer-backend")
	r.sees("▾ blog ● 1 ● 3 Write about", "▾ shop ● 2 ● 1 migrate", "▾ No repository ● 1 ● 4 notes")
	r.hit("o").lacks("▾")

	r.fleet.Sessions["blog"].Changes.Repository = "/home/me/old/shop"
	r.publish().hit("o", "o").sees("▾ old/shop", "▾ src/shop")
}

func TestTheFilterMatchesFolderBranchAndRepository(t *testing.T) {
	r := twoRepositories(newRig(t, railAlone))
	r.hit("/", "speedup", "enter").sees("backend").lacks("frontend")
	r.hit("/", "drafts", "enter").sees("Write about").lacks("migrate")
	r.hit("/", "shop", "enter").sees("frontend", "backend").lacks("Write about")
	r.hit("/", "~/src/blog", "enter").sees("Write about").lacks("migrate")
	r.hit("/", "state", "enter").sees("Nothing matches")
}

func TestALandedAuthorSaysSoAndLeadsToItsRun(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		landed := &fleet.Run{ID: "r", Name: "readme", Workflow: "reviewed", Author: "fix readme", Reached: fleet.Landing, Target: "main", Rounds: []fleet.Round{{Commit: "abc"}}}
		author := r.fleet.Sessions["fix readme"]
		r.fleet.Runs["r"], author.Run, author.Seat = landed, "r", fleet.Author
		r.fleet.EndLanding("r", nil, noon)
		r.publish().hit("/", "landed", "enter").sees("✓ 3 fix readme landed").lacks("snoozed")
		r.answer(api.ShowRun.Path, api.RunOf(r.fleet, r.fleet.Runs["r"])).press("w").sees("abc has landed on main").lacks("Cancel the run")
	})
}

func TestADiffSaysWhoSharesItsCheckout(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		changes := changesOf("first", roundPatch)
		changes.SharedWith = fleet.ListOf("schema", "triage")
		r.answer(api.ShowChanges.Path, changes).press("d").sees("checkout shared with schema and triage")
		r.resize(30, 20).sees("shared checkout")
	})
}
