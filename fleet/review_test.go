package fleet_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"director/fleet"
)

// run is a crew with one reviewed run, whose author is "author".
type run struct{ crew }

func newRun(t testing.TB, rounds int) run {
	r := run{newCrew(t)}
	r.spawn(fleet.Spawn{ID: "author"})
	r.Occupy("author", fleet.Worktree{ID: "tree", Path: "/tree", Branch: "work", Base: "refs/heads/main"})
	r.must(r.StartRun(fleet.Run{ID: "run", Task: "task", Author: "author", Review: &fleet.Review{Rounds: rounds}}, noon))
	r.become("author", fleet.Working, fleet.Waiting)
	return r
}

func (r run) now() *fleet.Run { return r.Runs["run"] }

func (r run) staff() fleet.SessionID {
	id := r.spawn(fleet.Spawn{ID: fleet.SessionID(fmt.Sprint("reviewer", r.LastNumber))}).ID
	r.must(r.SeatReviewer("run", id, r.now().Last().Commit, "", noon))
	return id
}

func (r run) review(commit fleet.Commit, verdict fleet.Verdict) {
	r.t.Helper()
	r.must(r.Submit("run", "author", commit, noon))
	r.must(r.Judge("run", r.staff(), verdict, "notes on "+string(commit), noon))
}

func (r run) is(stage fleet.Stage, author fleet.Attention) {
	r.t.Helper()
	if got, attention := r.Stage(r.now()), r.Resolve()["author"].Attention; got != stage || attention != author {
		r.t.Fatalf("the run is %s and its author %s, want %s and %s", got, attention, stage, author)
	}
}

func TestAnAuthorIsQuietOnlyWhileItWaitsForOthers(t *testing.T) {
	r := newRun(t, 3)
	r.is(fleet.Writing, fleet.NeedsYou)
	r.must(r.Submit("run", "author", "a", noon))
	r.is(fleet.Reviewing, fleet.AttentionSnoozed)
	r.become("author", fleet.Working, fleet.Blocked)
	r.is(fleet.Reviewing, fleet.NeedsYou)
	r.become("author", fleet.Waiting)

	reviewer := r.staff()
	r.become(reviewer, fleet.Working, fleet.Waiting)
	if got := r.Resolve()[reviewer]; got.Attention != fleet.NeedsYou || !strings.Contains(got.AttentionReason, "no verdict") {
		t.Errorf("a reviewer that gave no verdict is %+v", got)
	}
	r.refused(r.Judge("run", reviewer, fleet.Reject, " ", noon), "must name the defects")
	r.must(r.Judge("run", reviewer, fleet.Reject, "wrong", noon))
	r.is(fleet.Writing, fleet.AttentionSnoozed)
	r.Expire(r.NextExpiry()) // Nothing has woken it.
	r.is(fleet.Writing, fleet.NeedsYou)

	r.review("b", fleet.Approve)
	r.is(fleet.Approved, fleet.NeedsYou)
	r.must(r.BeginLanding("run", "b", noon))
	r.refused(r.CancelRun("run", "", noon), "being merged")
	r.EndLanding("run", nil, noon)
	r.is(fleet.Landed, fleet.AttentionSnoozed)
}

func TestTheReviewerAsksThePersonForAnAuthorThatHasEnded(t *testing.T) {
	r := newRun(t, 3)
	r.become("author", fleet.Exited)
	r.review("a", fleet.Approve)
	reviewer := r.now().Last().Reviewer
	r.become(reviewer, fleet.Working, fleet.Waiting)
	if got := r.Resolve()[reviewer]; got.Attention != fleet.NeedsYou || !strings.Contains(got.AttentionReason, "workflow land") {
		t.Errorf("the reviewer is %+v", got)
	}
	r.must(r.BeginLanding("run", "a", noon))
	if !r.Spent(r.Sessions[reviewer]) {
		t.Error("the reviewer stays on after the person has answered")
	}
}

func TestPastItsRoundsThePersonDecides(t *testing.T) {
	r := newRun(t, 2)
	r.review("a", fleet.Reject)
	r.become("author", fleet.Working, fleet.Waiting)
	r.review("b", fleet.Reject)
	r.is(fleet.Undecided, fleet.NeedsYou)
	if got := len(r.Inbox("author").Unread); got != 1 {
		t.Errorf("the author has %d rejections, want only the first", got)
	}

	r.must(r.Judge("run", "", fleet.Reject, "one more try", noon))
	if mail := r.Inbox("author").Unread[1].Text; !strings.Contains(mail, "one more try") || !strings.Contains(mail, "notes on b") {
		t.Errorf("the author is told %q", mail)
	}
	r.become("author", fleet.Working, fleet.Waiting)
	r.review("c", fleet.Reject)
	r.must(r.Submit("run", "author", "d", noon))
	r.is(fleet.Undecided, fleet.NeedsYou)
	r.must(r.Judge("run", "", fleet.Approve, "", noon))
	r.must(r.BeginLanding("run", "d", noon))
}

func TestOnlyAReviewerThatCrashedIsReplaced(t *testing.T) {
	for name, how := range map[string]fleet.Ending{"crashed": {}, "exited": {Code: new(int)}, "lost": {Lost: true}} {
		r := newRun(t, 3)
		r.must(r.Submit("run", "author", "a", noon))
		reviewer := r.staff()
		r.End(reviewer, how, noon)
		if r.WantsReviewer(r.now()) != (name == "crashed") {
			t.Fatalf("after a reviewer that %s, the run is %s", name, r.Stage(r.now()))
		} else if name != "crashed" {
			r.is(fleet.Stalled, fleet.NeedsYou)
		}
		r.must(r.Restart(reviewer, "", fleet.Process{}, noon))
		r.is(fleet.Reviewing, fleet.AttentionSnoozed)
	}
}

func TestWhatLandsWasApprovedByAnotherThanItsAuthor(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		r := newRun(t, 2)
		approved := map[fleet.Commit]bool{}
		anyone := func() fleet.SessionID {
			ids := []fleet.SessionID{"", r.now().Last().Reviewer}
			for _, s := range r.Roster() {
				ids = append(ids, s.ID)
			}
			return rapid.SampledFrom(ids).Draw(rt, "who")
		}
		anyCommit := func() fleet.Commit { return rapid.SampledFrom([]fleet.Commit{"a", "b", "c"}).Draw(rt, "commit") }
		// try checks that a step leaves older fleets alone, and changes nothing if it is refused.
		try := func(step func() error) bool {
			old, before := r.Clone(), encoded(r.Fleet)
			err := step()
			if encoded(old) != before || err != nil && encoded(r.Fleet) != before {
				rt.Fatalf("a step changed what it must not: %v", err)
			}
			return err == nil
		}
		rt.Repeat(map[string]func(*rapid.T){
			"submit": func(*rapid.T) { try(func() error { return r.Submit("run", anyone(), anyCommit(), noon) }) },
			"staff": func(*rapid.T) {
				if r.WantsReviewer(r.now()) {
					r.staff()
				}
			},
			"crash": func(*rapid.T) {
				if who := anyone(); who != "" {
					r.become(who, fleet.Crashed)
				}
			},
			"judge": func(*rapid.T) {
				who, last := anyone(), r.now().Last()
				verdict := rapid.SampledFrom([]fleet.Verdict{fleet.Approve, fleet.Reject}).Draw(rt, "verdict")
				if try(func() error { return r.Judge("run", who, verdict, "notes", noon) }) {
					approved[last.Commit] = verdict == fleet.Approve && (who == "" || who == last.Reviewer)
				}
			},
			"land": func(*rapid.T) {
				if commit := anyCommit(); try(func() error { return r.BeginLanding("run", commit, noon) }) {
					if !approved[commit] {
						rt.Fatalf("%s lands unapproved: %+v", commit, r.now())
					}
					r.EndLanding("run", errors.New("try on"), noon)
				}
			},
		})
	})
}

func TestTheHistoryOfRunsIsBounded(t *testing.T) {
	r := newRun(t, 1)
	for i := range 150 {
		id := r.spawn(fleet.Spawn{ID: fleet.SessionID(fmt.Sprint("s", i))}).ID
		r.must(r.StartRun(fleet.Run{ID: fleet.RunID(id), Task: "task", Author: id}, noon))
		r.become(id, fleet.Exited)
	}
	if len(r.Runs) > 102 || r.now() == nil {
		t.Errorf("%d runs are kept, and the open one is %v", len(r.Runs), r.now())
	}
}
