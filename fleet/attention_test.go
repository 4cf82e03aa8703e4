package fleet_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"director/fleet"
)

// agents is team for sessions that are agents, and at work.
func (c crew) agents(supervisor fleet.SessionID, reports ...fleet.SessionID) crew {
	for _, id := range append([]fleet.SessionID{supervisor}, reports...) {
		if c.Sessions[id] == nil {
			req := fleet.Spawn{ID: id, Process: fleet.Process{Agent: true, Launch: "l"}}
			if id != supervisor {
				req.Caller = supervisor
			}
			c.spawn(req)
			c.become(id, fleet.Working)
		}
	}
	return c
}

func (c crew) see(id fleet.SessionID, status fleet.Status) {
	c.Observe(id, status, noon)
	c.Settle(noon)
}

func (c crew) answer(id fleet.SessionID, text string) {
	c.see(id, fleet.Status{State: fleet.Waiting, Detail: "the gist", Answer: text})
}

// hasTurn is a Supervisor's turn for its mail.
func (c crew) hasTurn(id fleet.SessionID) {
	c.become(id, fleet.Working)
	c.MarkRead(id)
	c.answer(id, "Noted.")
}

// shows checks a row's attention, its need and whom it stands for.
func (c crew) shows(id fleet.SessionID, want string) {
	c.t.Helper()
	st := c.Resolve()[id]
	if got := strings.TrimSpace(fmt.Sprintln(st.Attention, st.Need, strings.Trim(fmt.Sprint(st.OnBehalfOf.All()), "[]"))); got != want {
		c.t.Fatalf("%s shows %q, want %q: %s", id, got, want, st.AttentionReason)
	}
}

var permission = fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Permission, Detail: "make migrate"}

func TestAManagerLeadsUntilItHasHadItsTurn(t *testing.T) {
	c := newCrew(t).agents("m", "mid").agents("mid", "w")
	c.answer("m", "They are at work.")
	c.answer("mid", "It is at work.")
	c.shows("m", "leading")
	c.Policy.RedWhileLeading = true
	c.shows("m", "needs-you prompt")
	c.Policy.RedWhileLeading = false

	c.answer("w", "Done.")
	c.shows("m", "leading")
	c.hasTurn("mid")
	c.shows("m", "leading")
	c.hasTurn("m")
	c.shows("m", "needs-you prompt")
}

func TestAManagerThatAskedIsRed(t *testing.T) {
	for answer, asks := range map[string]bool{
		"They are at work.": false,
		"Why is it slow? An index is missing.\n\nThree Workers are adding it.": false,
		"They read https://example.com/a?b=1 and use `x?.y`.":                  false,
		"Started:\n\n- one\n- two":                                             false,
		"Shall I go on?":                                                       true,
		"**Which one?**":                                                       true,
		"Is EUR right? I have started the rest.":                               true,
		"Which one?\n\n1. Red\n2. Blue":                                        true,
		"Which one?\n\nThe options:\n\n- Red\n\n- Blue":                        true,
		"They are at work. Let me know about the schema.":                      true,
		"どちらにしますか？":                                                            true,
	} {
		c := newCrew(t).agents("m", "w")
		c.answer("m", answer)
		if got := c.Resolve()["m"].Attention; (got == fleet.NeedsYou) != asks {
			t.Errorf("after %q it is %s", answer, got)
		}
	}
	c := newCrew(t).agents("m", "w")
	c.become("m", fleet.Waiting)
	c.shows("m", "needs-you prompt") // Its words are not known.
}

func TestShellsAndServicesLeadNobody(t *testing.T) {
	c := newCrew(t).team("shell", "w").agents("m")
	c.spawn(fleet.Spawn{ID: "server", Caller: "m", Service: true})
	c.become("server", fleet.Working)
	c.answer("shell", "Started.")
	c.answer("m", "Started.")
	c.shows("shell", "needs-you prompt")
	c.shows("m", "needs-you prompt")
	c.see("w", permission)
	c.shows("shell", "needs-you prompt")
	c.shows("w", "sub-agent dialog")

	c.become("server", fleet.Waiting)
	c.shows("server", "ready")
	c.unread("m")
	c.become("server", fleet.Crashed)
	if !c.Resolve()["server"].Notifies {
		t.Error("a service's crash does not notify")
	}
}

func TestRedPointsAtTheFirstSessionThatIsNoWorker(t *testing.T) {
	c := newCrew(t).agents("top", "m").agents("m", "mid", "other").agents("mid", "w")
	c.Declare("m", fleet.Manager)
	c.see("w", permission)
	c.Observe("other", fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Auth}, noon.Add(time.Second))
	c.shows("m", "needs-you dialog w other")
	c.shows("w", "sub-agent")
	c.shows("top", "working")
	if st := c.Resolve()["m"]; st.HoldsUp != 3 || !strings.Contains(st.AttentionReason, "Its Worker w wants a permission") {
		t.Errorf("got %+v", st)
	}

	c.Policy.MayApprove = true
	c.shows("m", "needs-you dialog other")
	c.Policy.Escalate = false
	c.shows("m", "working")
	c.shows("other", "sub-agent dialog")
}

func TestAnAnswerFromASupervisorPastItsWakeLimitFallsToThePerson(t *testing.T) {
	c := newCrew(t).agents("m", "mid").agents("mid", "w")
	c.Policy.MaxWakesPerHour = 0
	c.answer("mid", "It is at work.")
	c.become("w", fleet.Blocked)
	c.shows("m", "working")
	c.MayWake("mid")
	c.shows("m", "needs-you dialog w")
}

func TestAWakeThatNeverGoesInEndsTheCalm(t *testing.T) {
	c := newCrew(t).agents("m", "w")
	c.answer("m", "It is at work.")
	c.answer("w", "Done.")
	c.shows("m", "leading")
	c.Expire(c.NextExpiry())
	c.shows("m", "needs-you trouble")
}

func TestAnApprovedRunReachesThePersonThoughItsAuthorIsAWorker(t *testing.T) {
	r := newRun(t, 3)
	r.Declare("author", fleet.Worker)
	r.review("a", fleet.Approve)
	r.shows("author", "sub-agent run")
	if !r.Resolve()["author"].Notifies {
		t.Error("it does not notify")
	}
	r.agents("m")
	r.must(r.Supervise("author", "m", noon))
	r.shows("m", "needs-you run author")
}

func TestARaiseHoldsUntilWhoeverItIsForReplies(t *testing.T) {
	c := newCrew(t).agents("m", "w").agents("peer")
	c.must(c.RaiseHand("w", "EUR?", noon))
	c.unread("m", "w raised EUR?")
	c.shows("w", "working")
	c.must(c.RaiseHand("m", "w asks about EUR", noon))
	c.shows("m", "needs-you raise")
	c.hasTurn("m")
	c.Reply("m", "w")
	c.Reply("w", "peer")
	c.shows("m", "needs-you raise")
	c.Reply("m", "")
	c.shows("m", "leading")

	c.become("m", fleet.Exited)
	c.shows("w", "needs-you raise")
	c.refused(c.RaiseHand("w", " ", noon), "must say")
}

func TestALimitPausesAndContinuesOnce(t *testing.T) {
	c, reset := newCrew(t).agents("m", "w"), noon.Add(time.Hour)
	limit := fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleUsageLimit, Detail: "No more.", LimitResets: reset}
	c.see("w", limit)
	c.unread("m", "w usage-limit No more.\nIt is paused until 2026-03-02T13:00:00Z, and then goes on by itself.")
	c.hasTurn("m")
	c.shows("w", "paused")
	c.shows("m", "leading")
	c.must(c.Enqueue("w", "p", "later"))

	c.End("w", fleet.Ending{Lost: true}, noon)
	c.must(c.Restart("w", "l", fleet.Process{Agent: true, Launch: "again"}, noon))
	c.see("w", fleet.Status{State: fleet.Ready})
	if c.Continue("w", noon) || c.Sessions["w"].TakesPrompt() {
		t.Fatal("a restart ended the pause")
	}
	c.Expire(reset.Add(time.Minute))
	c.Expire(reset.Add(time.Hour))
	if queued := c.Queued("w"); len(queued) != 2 || !queued[0].Continues {
		t.Fatalf("the queue is %+v", queued)
	}
	c.become("w", fleet.Working)
	if queued := c.Queued("w"); len(queued) != 1 {
		t.Fatalf("it went on by itself, and its queue is %+v", queued)
	}
	c.see("w", limit)
	c.shows("w", "sub-agent")
}

func TestAnErrorIsNeverAnAnswer(t *testing.T) {
	c := newCrew(t).agents("m", "w").agents("w", "below")
	c.report("w", "half way")
	c.see("w", fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleAPIError, Detail: "overloaded"})
	c.unread("m", "w report half way", "w api-error overloaded")

	c.answer("below", "the screen")
	c.see("below", fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleAPIError, Detail: "known late"})
	c.unread("w", "below api-error known late")

	c.see("m", fleet.Status{State: fleet.Working, Trouble: fleet.TroubleStalled})
	c.shows("m", "needs-you trouble")
}

func TestALongAnswerKeepsBothEnds(t *testing.T) {
	c := newCrew(t).agents("m", "short", "long")
	whole := strings.Repeat("A paragraph.\n\n", 4000)
	c.answer("short", whole)
	c.answer("long", "START"+strings.Repeat("é", 100_000)+"END")
	mail := c.Inbox("m").Unread
	if text := mail[1].Text; mail[0].Text != whole || len(text) > 64<<10 || strings.ToValidUTF8(text, "") != text ||
		!strings.HasPrefix(text, "START") || !strings.HasSuffix(text, "END") || !strings.Contains(text, "`director session output 3`") {
		t.Errorf("the notices have %d and %d bytes", len(mail[0].Text), len(text))
	}
}

func TestOnlyALossKeepsASnooze(t *testing.T) {
	for _, lost := range []bool{true, false} {
		c := newCrew(t).agents("a")
		c.answer("a", "Done.")
		c.must(c.Snooze("a", time.Time{}))
		c.End("a", fleet.Ending{Lost: lost}, noon)
		c.must(c.Restart("a", "l", fleet.Process{}, noon))
		c.become("a", fleet.Ready)
		c.shows("a", map[bool]string{true: "snoozed", false: "needs-you prompt"}[lost])
	}
}
