package fleet_test

import (
	"fmt"
	"strings"
	"testing"

	"director/fleet"
)

func (c crew) endTurn(id fleet.SessionID, words string) {
	c.become(id, fleet.Working)
	c.Observe(id, fleet.Status{State: fleet.Waiting, Answer: words, Detail: words}, noon)
	c.Settle(noon)
}

// takeNoteRequest does what the typist would.
func (c crew) takeNoteRequest() {
	c.t.Helper()
	const id = "old"
	if !c.RequestNote(id, "ask", "Write a note") || !c.HasFreePrompt(c.Sessions[id]) {
		c.t.Fatal("the note cannot be asked for")
	}
	c.BeginPrompt(id, "ask")
	c.ExpectTurn(id, "Write a note", noon)
	c.Dequeue(id, "ask")
}

// tryOut starts a successor, which answers.
func (c crew) tryOut() {
	c.t.Helper()
	c.spawn(fleet.Spawn{ID: "new", Succeeds: "old", Process: fleet.Process{Agent: true}})
	c.endTurn("new", "Ready.")
}

func (c crew) expect(got any, want string) {
	c.t.Helper()
	if fmt.Sprint(got) != want {
		c.t.Fatalf("got %v, want %s", got, want)
	}
}

func (c crew) unreadOf(id fleet.SessionID) (mail []string) {
	for _, m := range c.Inbox(id).Unread {
		mail = append(mail, fmt.Sprintf("%s %s %s", m.From, m.Kind, m.Text))
	}
	return mail
}

func (c crew) calling() (ids []fleet.SessionID) {
	c.Settle(noon)
	standings := c.Resolve()
	for _, s := range c.Roster() {
		if st := standings[s.ID]; st.Attention == fleet.NeedsYou || st.Attention == fleet.AttentionCrashed || st.Need != "" {
			ids = append(ids, s.ID)
		}
	}
	return ids
}

// middleManager has top working, old waiting under it on a mission, and w working under that.
func middleManager(t *testing.T) crew {
	c := newCrew(t)
	c.must(c.CreateMission("m", "m", "", "", noon))
	for _, req := range []fleet.Spawn{{ID: "top", Mission: "m"}, {ID: "old", Caller: "top"}, {ID: "w", Caller: "old"}} {
		req.Process = fleet.Process{Agent: true, Launch: "l"}
		c.spawn(req)
		c.become(req.ID, fleet.Working)
	}
	c.endTurn("old", "They are at work.")
	return c
}

func TestASuccessorTakesTheWholePlace(t *testing.T) {
	c := middleManager(t)
	c.Policy.MaxSessions = 3
	task, err := c.AddTask("m", "plan")
	c.must(err)
	c.must(c.AssignTask("m", task, "old"))
	c.Occupy("old", fleet.Worktree{ID: "tree", Branch: "b", Base: "refs/heads/main"})
	c.must(c.StartRun(fleet.Run{ID: "r", Task: "t", Author: "old", Review: &fleet.Review{Rounds: 1}}, noon))
	c.must(c.RaiseHand("old", "Which?", noon))
	c.must(c.EnqueueFrom("old", "w", "down", "more"))

	c.must(c.BeginSuccession("old", "", "codex", noon))
	c.refused(c.BeginSuccession("old", "", "codex", noon), "already")
	c.refused(c.Restart("old", "l", fleet.Process{}, noon), "in a succession")
	c.must(c.EnqueueFrom("top", "old", "held", "next"))
	c.BeginPrompt("old", "held")
	c.expect([]any{c.HasFreePrompt(c.Sessions["old"]), c.Queued("old")[0].Begun == ""}, "[false true]")
	c.takeNoteRequest()
	_, err = c.Report("w", "built", noon)
	c.must(err)
	c.MarkRead("old")
	c.endTurn("old", "The note.")
	c.tryOut()
	c.refused(c.Supervise("top", "new", noon), "not taken over")
	c.expect(c.calling(), "[]")

	c.must(c.Succeed("new", noon))
	c.expect(c.calling(), "[]")
	s := c.Sessions["new"]
	c.expect([]any{s.Name, s.Supervisor, s.Mission, s.Seat, s.Worktree, s.Raise.Text, s.Depth}, "[old top m author tree Which? 1]")
	c.expect([]any{c.Sessions["w"].Supervisor, c.Missions["m"].Tasks[0].Assignee, c.Runs["r"].Author, c.Worktrees["tree"].Session, c.Queued("w")[0].From}, "[new new new new new]")
	c.expect([]any{len(c.Queued("new")), c.Queued("new")[0].Text, c.unreadOf("new"), c.Inbox("new").Fresh}, "[1 next [w report built] true]")
	c.refused(c.Enqueue("old", "late", "more"), `succeeded by "old" (4)`)
	sent, err := c.Send("w", "2", "by its old number", noon)
	c.must(err)
	c.expect(sent[0].To, "new")

	c.Spend("old", fleet.Charge{At: noon, Usage: fleet.Usage{Cost: 2}}, noon)
	c.expect(c.Missions["m"].Usage.Cost == 2, "true")
	c.become("old", fleet.Crashed)
	c.expect([]any{c.Sessions["old"].State, c.unreadOf("top"), c.calling()}, "[exited [new raised Which?] []]")
	c.Policy.MaxSessions++
	c.must(c.Restart("old", "l", fleet.Process{}, noon))
	s = c.Sessions["old"]
	c.expect([]any{s.Name, c.Resolve()["old"].Role, string(s.Mission) + string(s.Worktree) + string(s.Run) + string(s.Successor)}, "[old (old) standalone ]")
}

func TestACalledOffSuccessionLeavesNoTrace(t *testing.T) {
	for name, midway := range map[string]func(crew){
		"before the request went in": func(c crew) { c.RequestNote("old", "ask", "Write a note") },
		"during the note":            func(c crew) { c.takeNoteRequest(); c.become("old", fleet.Working) },
		"after the note":             func(c crew) { c.takeNoteRequest(); c.endTurn("old", "The note.") },
	} {
		t.Run(name, func(t *testing.T) {
			c := middleManager(t)
			c.must(c.BeginSuccession("old", "", "codex", noon))
			c.must(c.Enqueue("old", "held", "next"))
			midway(c)
			c.CallOffSuccession("old", "it failed", noon)
			c.become("old", fleet.Waiting)
			c.expect([]any{c.calling(), c.unreadOf("top"), len(c.Queued("old")), c.HasFreePrompt(c.Sessions["old"])}, "[[] [] 1 true]")
			c.CancelPrompts("old")
			c.become("w", fleet.Exited)
			c.endTurn("old", "Done.")
			c.expect(c.unreadOf("top"), "[old waiting Done.]")
		})
	}
}

func TestOnlyUnfinishedWorkIsContinued(t *testing.T) {
	for name, tc := range map[string]struct {
		caller fleet.SessionID
		seen   fleet.Status
		want   string
	}{
		"idle":    {"", fleet.Status{State: fleet.Waiting}, "[ 0 needs-you]"},
		"working": {"", fleet.Status{State: fleet.Working}, "[ 1 working]"},
		"its own": {"old", fleet.Status{State: fleet.Waiting}, "[ 1 working]"},
		"dialog":  {"", fleet.Status{State: fleet.Blocked}, "[a dialog was open 1 working]"},
		"error":   {"", fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleAPIError}, "[it was in trouble (api-error) 1 working]"},
		"limit":   {"", fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleUsageLimit, LimitResets: noon.AddDate(0, 0, 1)}, "[it was paused 1 working]"},
		"crash":   {"", fleet.Status{State: fleet.Crashed}, "[it had ended 1 working]"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCrew(t)
			c.spawn(fleet.Spawn{ID: "old", Process: fleet.Process{Agent: true}})
			if c.become("old", fleet.Working); tc.seen.State.Ended() {
				c.become("old", tc.seen.State)
			}
			c.Observe("old", tc.seen, noon)
			c.must(c.BeginSuccession("old", tc.caller, "codex", noon))
			why := c.Sessions["old"].WhyNoNote()
			c.tryOut()
			c.must(c.Succeed("new", noon))
			c.Settle(noon)
			c.expect([]any{why, len(c.Queued("new")), c.Resolve()["new"].Attention}, tc.want)
			c.expect(c.Resolve()["old"].Attention, "exited")
		})
	}
}

func TestASuccessionLeavesARedSupervisorRed(t *testing.T) {
	c := middleManager(t)
	c.become("w", fleet.Exited)
	c.MarkRead("old")
	c.Settle(noon)
	c.MarkRead("top")
	c.endTurn("top", "All is done.")
	c.must(c.BeginSuccession("old", "", "codex", noon))
	c.takeNoteRequest()
	c.become("old", fleet.Working)
	c.expect(c.calling(), "[top]")
}

func TestStoppingASessionCallsItsSuccessionOff(t *testing.T) {
	c := middleManager(t)
	c.must(c.BeginSuccession("old", "", "codex", noon))
	c.tryOut()
	c.RequestStop("old", "", "")
	c.refused(c.Succeed("new", noon), "stopped")
}

func TestOnlyThePersonStartsASuccessorOnASpentBudget(t *testing.T) {
	c := middleManager(t)
	c.SetBudget("m", 1)
	c.Spend("old", fleet.Charge{At: noon, Usage: fleet.Usage{Cost: 2, Priced: true}}, noon)
	c.Settle(noon)
	c.refused(c.BeginSuccession("old", "top", "codex", noon), "spent its budget")
	c.must(c.BeginSuccession("old", "", "codex", noon))
	c.tryOut()
	c.expect(c.Sessions["new"].Paused(), "false")
	c.must(c.Succeed("new", noon))
	c.Settle(noon)
	c.expect(c.Sessions["new"].Paused(), "true")
}

func TestDecisionsAreBounded(t *testing.T) {
	c := middleManager(t)
	c.refused(c.Decide("m", " \n", "", noon), "empty")
	c.refused(c.Decide("m", strings.Repeat("x", 64<<10+1), "", noon), "64 KiB")
	for range 16 {
		c.must(c.Decide("m", strings.Repeat("x", 64<<10), "top", noon))
	}
	c.refused(c.Decide("m", "one more", "", noon), "limit")
	c.expect(c.Missions["m"].Decisions[15].Name, "top")
	c.must(c.MoveMission("m", fleet.Complete, "", noon))
	c.refused(c.Decide("m", "late", "", noon), "reopen")
}

func TestASessionThatAskedItselfIsToldOfAFailure(t *testing.T) {
	c := middleManager(t)
	c.must(c.BeginSuccession("w", "w", "codex", noon))
	c.endTurn("w", "I hand over.")
	c.CallOffSuccession("w", "it failed", noon)
	c.expect([]any{c.Inbox("w").Unread[0].Kind, c.WakeDue("w"), c.unreadOf("old")}, "[succession true []]")
}
