package tui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/reviews"
	"director/tui/internal/ui"
)

const roundPatch = `diff --git a/billing/round.go b/billing/round.go
index 1..2 100644
--- a/billing/round.go
+++ b/billing/round.go
@@ -10,4 +10,5 @@ package billing
 func round(cents float64) int {
-	return int(cents)
+	// Half goes up.
+	return int(cents + 0.5)
 }
diff --git a/t wo.txt b/t wo.txt
new file mode 100644
--- /dev/null
+++ b/t wo.txt
@@ -0,0 +1 @@
+new
`

func changesOf(mark fleet.Commit, patch string) api.Changes {
	return api.Changes{Branch: "rounding", Base: "main", FilesChanged: strings.Count(patch, "diff --git"), Patch: patch, Mark: mark}
}

// withWork gives every session a worktree, and the first few something to show for it.
func (r *rig) withWork() *rig {
	snapshot := r.snapshot()
	all := snapshot.Sessions
	for i := range all {
		all[i].Worktree, all[i].Branch, all[i].Base = fmt.Sprint("/worktrees/", i), "rounding", "main"
	}
	all[0].PullRequest = api.PullRequest{Number: 41, State: fleet.PullOpen, Checks: fleet.ChecksFailed}
	all[1].CollidesWith = fleet.ListOf(all[3].ID)
	all[2].Landing, all[3].Landing = fleet.LandingChecking, fleet.LandingRefused
	all[4].PullRequest = api.PullRequest{Number: 42, State: fleet.PullOpen, Checks: fleet.ChecksPassed, Review: fleet.PullApproved, Error: "rate limit"}
	all[5].PullRequest.Error = "no network"
	snapshot.Landings = []api.Landing{{ID: "one", Session: all[2].ID, Name: all[2].Name, State: fleet.LandingChecking, Since: noon, Branch: "rounding", Base: "main"}}
	return r.deliver(snapshotMsg{snapshot})
}

// reviewing opens a diff of awkward text, with comments, in a rig that has no daemon.
func (r *rig) reviewing() *rig {
	changes := changesOf("mark", roundPatch+"diff --git a/漢 b/漢\n@@ -1 +1 @@\n"+strings.Repeat("+漢 new\n", 40)+"+"+strings.Repeat("漢👩‍👩‍👧x", 90)+"\n")
	s := r.outline.selectedSession()
	r.flows.openDiff(s, "", comparison{changes, parsePatch(changes)}, r.flows.notebook.take(s.ID, reviews.Notes{Comments: []reviews.Comment{
		{ID: "1", Text: strings.Repeat("漢字 why ", 30), Place: reviews.Place{Path: "t wo.txt", From: 1, To: 1, Quote: []string{"+new"}}},
		{ID: "2", Text: "gone", Place: reviews.Place{Path: "gone.txt", From: 1, To: 1, Quote: []string{"+old"}}},
	}}))
	return r.deliver(ui.Callback(func() tea.Cmd { return nil }))
}

var fullPlan = api.LandingPlan{Branch: "rounding", Base: "main", Ahead: 2, Behind: 3, Uncommitted: 1, Conflicts: []string{"round.go"}, Checks: []string{"make test"}, Queued: 1}

// proposingLanding opens the menu of a landing, with the daemon's answer in it.
func (r *rig) proposingLanding() *rig {
	r.hosts.primary().Client = api.Through(&library{canned: map[api.Path]any{api.PlanLanding.Path: fullPlan}, asked: map[api.Path][]string{}})
	return r.finish(r.flows.offerLanding(r.outline.selectedSession()))
}

func reviewPlaces() map[string]func(*rig) {
	return map[string]func(*rig){
		"diff":           func(r *rig) { r.withWork().reviewing() },
		"comment":        func(r *rig) { r.reviewing().hit("jj", "c") },
		"files":          func(r *rig) { r.reviewing().hit("f") },
		"send comments":  func(r *rig) { r.reviewing().hit("S") },
		"land":           func(r *rig) { r.withWork().proposingLanding() },
		"commit message": func(r *rig) { r.withWork().proposingLanding().hit("y") },
		"landings":       func(r *rig) { r.withWork().hit("Q") },
		"ask for review": func(r *rig) { r.withWork().hit("V", "tab") },
	}
}
