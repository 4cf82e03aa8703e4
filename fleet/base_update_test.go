package fleet_test

import (
	"strings"
	"testing"

	"director/fleet"
)

// inWorktree spawns agents in one worktree, which the first of them has, and lets each have a turn.
func (c crew) inWorktree(ids ...fleet.SessionID) {
	for _, id := range ids {
		c.spawn(fleet.Spawn{ID: id, Program: fleet.Program{Dir: "/w/sub"}, Process: fleet.Process{Launch: "l", Agent: true}})
		c.become(id, fleet.Working, fleet.Waiting)
	}
	c.Occupy(ids[0], fleet.Worktree{ID: "w", Path: "/w", Branch: "work", Base: "refs/heads/main"})
}

func TestAnUpdateWaitsForAllInTheWorktreeAndHoldsThemAll(t *testing.T) {
	c := newCrew(t)
	c.inWorktree("owner", "lodger")
	c.become("lodger", fleet.Working)
	c.must(c.RequestUpdate("owner"))
	c.Settle(noon)
	if s := c.Sessions["owner"]; s.Updating() || !s.TakesPrompt() {
		t.Fatal("an update that waits has begun, or holds prompts")
	}
	_, err := c.Send("", "lodger", "Hello", noon)
	c.must(err)
	c.must(c.Enqueue("owner", "p", "/compact"))
	c.become("lodger", fleet.Waiting)
	c.Settle(noon)
	if s := c.Sessions["owner"]; !s.Updating() || c.HasFreePrompt(s) || c.WakeDue("lodger") {
		t.Fatal("a prompt or a wake gets in before the update")
	}
	c.EndUpdate("w", fleet.UpdateWords{News: "news"}, noon)
	if !c.HasFreePrompt(c.Sessions["owner"]) || !c.WakeDue("lodger") || c.Queued("owner")[0].Text != "/compact" {
		t.Fatal("the update has held or changed what waited")
	}
	c.Dequeue("owner", "p")
	if c.WakeDue("owner") {
		t.Fatal("the news costs a turn")
	}
	c.must(c.Enqueue("owner", "q", "Go on"))
	c.must(c.Enqueue("owner", "r", "And on"))
	if queued := c.Queued("owner"); queued[0].Text != "Go on (news)" || queued[1].Text != "And on" {
		t.Fatalf("the news is not told once: %+v", queued)
	}
}

func TestNobodyTurnsRedWhileAMissionIsFinished(t *testing.T) {
	for _, order := range []string{"boss a b", "b a boss", "a boss b"} {
		c := newCrew(t).team("boss", "a", "b")
		c.must(c.CreateMission("m", "M", "", "", noon))
		for id, state := range map[fleet.SessionID]fleet.State{"boss": fleet.Waiting, "a": fleet.Blocked, "b": fleet.Waiting} {
			c.must(c.Attach(id, "m", noon))
			c.become(id, fleet.Working, state)
		}
		c.must(c.Finish("m", "", noon))
		for ending := range strings.FieldsSeq(order) {
			c.become(fleet.SessionID(ending), fleet.Crashed)
			c.Settle(noon)
			for id, standing := range c.Resolve() {
				if standing.Need != "" || standing.Attention == fleet.NeedsYou {
					t.Errorf("in the order %s, %s calls the person once %s has ended", order, id, ending)
				}
			}
		}
	}
}

func TestOnlyThePersonGetsMoreRoundsOrAnotherReviewer(t *testing.T) {
	c := newCrew(t)
	c.inWorktree("a")
	wish := fleet.Run{ID: "r", Author: "a", Review: &fleet.Review{Agent: "one", Rounds: 1}}
	c.must(c.RequestReview(wish, false, "a", "c1", noon))
	wish.Review = &fleet.Review{Agent: "two", Rounds: 1}
	c.refused(c.RequestReview(wish, true, "a", "c2", noon), "only the person")
	c.refused(c.RequestReview(wish, true, "", "c1", noon), "in review already")
	c.must(c.RequestReview(wish, false, "a", "c2", noon))
	if stage := c.Stage(c.Runs["r"]); stage != fleet.Undecided {
		t.Fatalf("past its rounds the run is %s", stage)
	}
	c.must(c.RequestReview(wish, true, "", "c2", noon))
	if r := c.Runs["r"]; !c.WantsReviewer(r) || r.Review.Agent != "two" {
		t.Fatalf("the person got no other Reviewer: %+v", r)
	}
}
