package fleet_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"director/fleet"
)

// landers is a lead with two Workers. Each has a branch of its own name, and a Worker's base is the lead's.
func landers(t *testing.T) crew {
	c := newCrew(t).team("lead", "a", "b")
	for id, base := range map[fleet.SessionID]string{"lead": "main", "a": "lead", "b": "lead"} {
		c.Occupy(id, fleet.Worktree{ID: fleet.WorktreeID(id), Path: "/" + string(id), GitDir: "/git", Branch: string(id), OwnBranch: true, Base: "refs/heads/" + base})
	}
	return c
}

// tryToLand queues a landing whose id is its work.
func (c crew) tryToLand(id, caller fleet.SessionID, work fleet.Commit) (fleet.LandingID, error) {
	j, err := c.NewLanding(c.Sessions[id], caller)
	if err != nil {
		return "", err
	}
	j.ID, j.Work = fleet.LandingID(work), work
	return c.QueueLanding(j, noon)
}

func (c crew) queueLanding(id, caller fleet.SessionID, work fleet.Commit) fleet.LandingID {
	c.t.Helper()
	queued, err := c.tryToLand(id, caller, work)
	c.must(err)
	return queued
}

func (c crew) landAt(id fleet.LandingID, from, to fleet.Commit) {
	c.t.Helper()
	c.must(c.AdvanceLanding(id, fleet.LandingMoving, from, to, noon))
	c.FinishLanding(id, nil, noon)
}

func TestWhoMayLandWhere(t *testing.T) {
	for name, tc := range map[string]struct {
		work, caller fleet.SessionID
		spoil        func(crew)
		refusal      string
	}{
		"its Supervisor":   {"lead", "a", func(crew) {}, "does not answer to you"},
		"a sibling":        {"b", "a", func(crew) {}, "does not answer to you"},
		"itself":           {"lead", "lead", func(crew) {}, "does not answer to you"},
		"own checkout":     {"a", "lead", func(c crew) { c.Sessions["lead"].Worktree = "" }, "only the person lands"},
		"person's branch":  {"a", "lead", func(c crew) { c.Worktrees["lead"].OwnBranch = false }, "only the person lands"},
		"other repository": {"a", "lead", func(c crew) { c.Worktrees["a"].GitDir = "/other" }, "another repository"},
		"no worktree":      {"a", "", func(c crew) { c.Sessions["a"].Worktree = "" }, "nothing to land"},
		"remote base":      {"a", "", func(c crew) { c.Worktrees["a"].Base = "refs/remotes/origin/main" }, "local branch"},
		"being removed":    {"a", "", func(c crew) { c.SetRemoving("a", true) }, "has been removed"},
	} {
		t.Run(name, func(t *testing.T) {
			c := landers(t)
			tc.spoil(c)
			before := encoded(c.Fleet)
			_, err := c.tryToLand(tc.work, tc.caller, "1")
			c.refused(err, tc.refusal)
			c.expect(encoded(c.Fleet), before)
		})
	}
	c := landers(t)
	c.Worktrees["a"].Base, c.Worktrees["b"].Base = "refs/heads/main", "refs/heads/main"
	c.expect(c.Landings[c.queueLanding("a", "lead", "1")].Target, "lead")
	c.expect(c.Landings[c.queueLanding("b", "", "2")].Target, "main")
}

func TestAWorktreeHasOnePlaceInTheQueueAndStaysMeanwhile(t *testing.T) {
	c := landers(t)
	first := c.queueLanding("a", "", "1")
	c.expect(c.queueLanding("a", "", "1"), string(first))
	_, err := c.tryToLand("a", "", "2")
	c.refused(err, "in the queue")
	for _, id := range []fleet.WorktreeID{"a", "lead"} {
		c.refused(c.CheckUnused(c.Worktrees[id], true, strings.Clone), "neither ended nor been cancelled")
	}
	c.must(c.CheckUnused(c.Worktrees["b"], true, strings.Clone))
	c.landAt(first, "0", "1")
	c.must(c.CheckUnused(c.Worktrees["a"], true, strings.Clone))
}

func TestOnlyAFaultInTheWorkGoesToItsAuthorAndOnlyOnce(t *testing.T) {
	c := landers(t)
	id := c.queueLanding("a", "lead", "1")
	for range 2 {
		c.FinishLanding(id, &fleet.WorkError{Reason: "the check failed", Output: "want 2"}, noon)
	}
	if mail := c.unreadOf("a"); len(mail) != 1 || !strings.HasSuffix(mail[0], "\nwant 2") {
		t.Fatalf("the author has %q", mail)
	}
	c.unread("lead", `landing The work of "a" has not landed on your branch: the check failed. It has been told.`)
	c.become("lead", fleet.Working)
	c.AnswerLanding(id)
	c.unread("lead")

	c.FinishLanding(c.queueLanding("b", "", "2"), errors.New("the target is dirty"), noon)
	c.unread("b")
	c.unread("lead")
}

func TestALandingIsCancelledUntilItsTargetMoves(t *testing.T) {
	c := landers(t)
	leads, persons := c.queueLanding("a", "lead", "1"), c.queueLanding("b", "", "2")
	c.refused(c.CancelLanding(leads, "a", noon), "only the person")
	c.refused(c.CancelLanding(persons, "lead", noon), "only the person")
	c.must(c.AdvanceLanding(leads, fleet.LandingChecking, "", "", noon))
	c.must(c.CancelLanding(leads, "lead", noon))
	// Its check passes a moment later.
	c.refused(c.AdvanceLanding(leads, fleet.LandingMoving, "0", "1", noon), "has ended")
	c.FinishLanding(leads, nil, noon)
	c.expect(c.Landings[leads].State, "cancelled")
	c.unread("a")

	c.must(c.AdvanceLanding(persons, fleet.LandingMoving, "0", "2", noon))
	c.refused(c.CancelLanding(persons, "", noon), "too late")
}

func TestAQueuedLandingTakesAlongOnlyWhatThePersonLandsOnItsBranch(t *testing.T) {
	c := landers(t)
	persons, leads, own := c.queueLanding("a", "", "a1"), c.queueLanding("b", "lead", "b1"), c.queueLanding("lead", "", "0")
	c.landAt(persons, "0", "1")
	c.landAt(leads, "1", "2")
	c.expect(c.Landings[own].Work, "1")
}

func TestReviewedWorkLandsOnlyOnceApproved(t *testing.T) {
	r := newRun(t, 3)
	_, err := r.tryToLand("author", "", "a")
	r.refused(err, "workflow cancel")
	r.review("a", fleet.Approve)
	_, err = r.tryToLand("author", "", "b")
	r.refused(err, "landed")
	r.must(r.CancelLanding(r.queueLanding("author", "", "a"), "", noon))
	r.expect(r.now().Reached, string(fleet.Approved))
	r.landAt(r.queueLanding("author", "", "a"), "0", "a")
	r.expect(r.now().Reached, string(fleet.Landed))
}

func TestOldLandingsAreForgottenAndOpenOnesNever(t *testing.T) {
	c := landers(t)
	open := c.queueLanding("b", "", "open")
	for i := range 150 {
		c.landAt(c.queueLanding("a", "", fleet.Commit(fmt.Sprint(i))), "from", "to")
	}
	all := c.LandingsInOrder()
	c.expect([]fleet.LandingID{all[0].ID, all[1].ID, all[len(all)-1].ID}, fmt.Sprintf("[%s 49 149]", open))
}
