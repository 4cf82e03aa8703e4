package fleet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"director/fleet"
)

// unread checks an inbox against lines of "sender kind text".
func (c crew) unread(id fleet.SessionID, want ...string) {
	c.t.Helper()
	var got []string
	for _, m := range c.Inbox(id).Unread {
		got = append(got, strings.TrimSpace(fmt.Sprintln(m.From, m.Kind, m.Text)))
	}
	if !slices.Equal(got, want) {
		c.t.Fatalf("the inbox of %s has %q, want %q", id, got, want)
	}
}

func (c crew) report(id fleet.SessionID, text string) {
	c.t.Helper()
	_, err := c.Report(id, text, noon)
	c.must(err)
}

func TestEachEventHasOneNotice(t *testing.T) {
	c := newCrew(t).team("m", "w")
	c.become("w", fleet.Ready, fleet.Working, fleet.Working, fleet.Blocked, fleet.Blocked, fleet.Working, fleet.Waiting, fleet.Ready, fleet.Waiting)
	c.become("w", fleet.Crashed, fleet.Crashed)
	c.unread("m", "w blocked", "w waiting", "w crashed")
}

func TestALateAnswerAmendsItsNotice(t *testing.T) {
	c := newCrew(t).team("m", "w")
	c.become("w", fleet.Working, fleet.Waiting)
	c.Overhear("w", "the screen")
	c.unread("m", "w waiting the screen")
	c.Observe("w", fleet.Status{State: fleet.Waiting, Detail: "the answer"}, noon)
	c.unread("m", "w waiting the answer")
}

func TestADialogThatFollowsAnotherHasItsOwnNotice(t *testing.T) {
	c := newCrew(t).team("m", "w")
	for _, seen := range [][2]string{{"file", "input needed"}, {"screen", "Which branch?"}, {"screen", "Which remote?"}} {
		c.Observe("w", fleet.Status{State: fleet.Blocked, Source: fleet.Source(seen[0]), Detail: seen[1]}, noon)
	}
	c.unread("m", "w blocked Which branch?", "w blocked Which remote?")
}

func TestAReportReplacesOnlyThatTurnsNotice(t *testing.T) {
	c := newCrew(t).team("m", "w")
	c.become("w", fleet.Working)
	c.report("w", "early")
	c.become("w", fleet.Waiting, fleet.Working, fleet.Waiting)
	c.unread("m", "w report early", "w waiting")
	c.report("w", "late")
	c.become("w", fleet.Working, fleet.Waiting)
	c.unread("m", "w report early", "w report late", "w waiting")
	_, err := c.Report("m", "to whom?", noon)
	c.refused(err, "no Supervisor")
}

func TestATurnThatEndsWhileItsWorkersWorkSendsNone(t *testing.T) {
	c := newCrew(t).team("top", "m").team("m", "w")
	c.become("w", fleet.Working)
	c.become("m", fleet.Working, fleet.Waiting)
	c.unread("top")
	c.become("w", fleet.Waiting)
	c.become("m", fleet.Working, fleet.Waiting)
	c.unread("top", "m waiting")
}

func TestComingBackToThePromptAfterARestartIsNoTurn(t *testing.T) {
	c := newCrew(t).team("m", "w")
	c.become("w", fleet.Working)
	c.must(c.Restart("w", "", fleet.Process{}, noon))
	c.become("w", fleet.Ready)
	c.unread("m")
}

func TestANewSupervisorIsTold(t *testing.T) {
	c := newCrew(t).team("old", "a", "b").team("new")
	c.become("a", fleet.Waiting)
	c.MarkRead("old")
	c.become("b", fleet.Blocked)
	c.become("old", fleet.Crashed)
	c.become("b", fleet.Exited)
	c.must(c.Supervise("b", "new", noon))
	c.unread("old")
	c.unread("new", "b blocked", "b exited")
	c.must(c.Supervise("a", "new", noon))
	c.unread("new", "b blocked", "b exited", "a waiting")
}

func TestWakes(t *testing.T) {
	c := newCrew(t).team("m", "w")
	c.Policy.MaxWakesPerHour = 2
	mayWake := func(want bool) {
		t.Helper()
		if c.MayWake("m") != want {
			t.Fatalf("MayWake is not %v: %+v", want, c.Inbox("m"))
		}
		if want {
			c.Woken("m", c.Inbox("m").Received, noon)
		}
	}
	for _, busy := range []fleet.State{fleet.Working, fleet.Blocked} {
		c.become("m", busy)
		c.become("w", fleet.Working, fleet.Waiting)
		mayWake(false)
	}
	c.become("m", fleet.Waiting)
	mayWake(true)
	mayWake(false)
	c.become("w", fleet.Blocked)
	mayWake(true)
	c.become("w", fleet.Waiting)
	if mayWake(false); !c.Inbox("m").Limited || c.NextExpiry() != noon.Add(time.Hour) {
		t.Fatalf("got %+v", c.Inbox("m"))
	}
	c.Expire(c.NextExpiry())
	mayWake(true)

	c.RequestStop("w", "m", "")
	c.become("w", fleet.Crashed)
	mayWake(false)
}

func TestInboxesAreBounded(t *testing.T) {
	c := newCrew(t).team("m", "w")
	for range 1100 {
		c.become("w", fleet.Working, fleet.Waiting)
	}
	c.become("w", fleet.Crashed)
	if unread := c.Inbox("m").Unread; len(unread) != 1000 || unread[999].Kind != fleet.NoticeCrashed {
		t.Fatalf("got %d items", len(unread))
	}
	_, err := c.Send("", "m", "one more", noon)
	c.refused(err, "limit")
	c.MarkRead("m")
	_, err = c.Send("", "m", "one more", noon)
	c.must(err)
	if c.MarkRead("m"); len(c.Inbox("m").Read) != 100 {
		t.Fatalf("got %d read items", len(c.Inbox("m").Read))
	}
}

func TestWhoMayAnswer(t *testing.T) {
	c := newCrew(t).team("top", "m").team("m", "w", "peer")
	c.must(c.CheckAnswer("", "w", fleet.Permission))
	c.must(c.CheckAnswer("m", "w", fleet.Question))
	c.must(c.CheckAnswer("top", "w", fleet.Question))
	c.refused(c.CheckAnswer("m", "w", fleet.Permission), "only a person")
	c.refused(c.CheckAnswer("m", "w", ""), "only a person")
	c.Policy.MayApprove = true
	c.must(c.CheckAnswer("m", "w", fleet.Permission))
	c.refused(c.CheckAnswer("m", "w", fleet.Auth), "only the person")
	c.refused(c.CheckAnswer("peer", "w", fleet.Question), "does not answer to you")
	c.refused(c.CheckAnswer("w", "w", fleet.Permission), "does not answer to you")
}

func TestAPromptThatStartsNoTurnIsNotWaitedForForEver(t *testing.T) {
	c := newCrew(t).team("a")
	c.become("a", fleet.Waiting)
	if c.ExpectTurn("a", "/help", noon); c.Settled("a") {
		t.Fatal("settled at once")
	}
	if c.Expire(c.NextExpiry()); !c.Settled("a") {
		t.Fatal("never settled")
	}
}
