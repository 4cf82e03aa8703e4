package fleet_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"director/fleet"
)

// funded is an Architect, its Manager and that one's two Workers, all agents at their prompts, on a mission with $10.
func funded(t *testing.T) crew {
	c := newCrew(t)
	c.must(c.CreateMission("m", "Billing", "", "", noon))
	agent := func(req fleet.Spawn) {
		req.Process, req.Program = fleet.Process{Launch: "l", Agent: true}, fleet.Program{Agent: "claude"}
		c.become(c.spawn(req).ID, fleet.Ready)
	}
	agent(fleet.Spawn{ID: "design", Declared: fleet.Architect, Mission: "m"})
	agent(fleet.Spawn{ID: "lead", Declared: fleet.Manager, Caller: "design"})
	agent(fleet.Spawn{ID: "one", Caller: "lead"})
	agent(fleet.Spawn{ID: "two", Caller: "lead"})
	c.SetBudget("m", 10)
	return c
}

func (c crew) spend(id fleet.SessionID, cost fleet.Dollars) {
	c.Spend(id, fleet.Charge{At: noon, Usage: fleet.Usage{Cost: cost, Priced: true}}, noon)
	c.Settle(noon)
}

func (c crew) wantPaused(want ...fleet.SessionID) {
	c.t.Helper()
	var paused []fleet.SessionID
	for _, s := range c.Roster() {
		if c.Resolve()[s.ID].Attention == fleet.AttentionPaused {
			paused = append(paused, s.ID)
		}
	}
	if !slices.Equal(paused, want) {
		c.t.Fatalf("%v are paused, want %v", paused, want)
	}
}

// wantBudgetMail reads the Architect's mail.
func (c crew) wantBudgetMail(words ...string) {
	c.t.Helper()
	mail := slices.DeleteFunc(slices.Clone(c.Inbox("design").Unread), func(m fleet.Mail) bool { return m.Kind != fleet.NoticeBudget })
	if !slices.EqualFunc(mail, words, func(m fleet.Mail, words string) bool { return strings.Contains(m.Text, words) }) {
		c.t.Fatalf("got %+v, want %q", mail, words)
	}
	c.MarkRead("design")
}

func TestABudgetIsAnyPositiveDecimal(t *testing.T) {
	for word, want := range map[string]fleet.Dollars{"25": 25, "0.5": 0.5, ".25": 0.25, "$3.": 3, "0.0001": 0.0001, "None": 0} {
		if got, err := fleet.ParseBudget(word); got != want || err != nil {
			t.Errorf("%q gives %v, %v", word, got, err)
		}
	}
	for _, word := range []string{"", "0", "0.00", "-1", "NaN", "inf", "1e3", "0x10", "1_0", "1,50", strings.Repeat("9", 400)} {
		if got, err := fleet.ParseBudget(word); err == nil {
			t.Errorf("%q gives %v", word, got)
		}
	}
}

func TestTheLeadHearsOfEachMarkOnce(t *testing.T) {
	c := funded(t)
	for range 79 {
		c.spend("one", 0.1)
	}
	c.wantBudgetMail()
	c.spend("one", 0.1)
	c.spend("two", 1)
	c.wantBudgetMail("$8.00 of its budget of $10.00")
	c.wantPaused()
	c.spend("design", 1)
	c.spend("design", 1)
	c.wantBudgetMail("Its Workers are paused, and")
	c.SetBudget("m", 20)
	c.Settle(noon)
	c.wantBudgetMail("was raised")
	c.spend("one", 5)
	c.wantBudgetMail("$16.00 of its budget of $20.00")
}

func TestASpentBudgetHoldsAllButThePerson(t *testing.T) {
	c := funded(t)
	c.become("one", fleet.Working)
	c.spend("one", 10)
	c.wantPaused("two")
	c.must(c.EnqueueFrom("lead", "one", "p1", "more"))
	_, err := c.Send("lead", "two", "hello", noon)
	c.must(err)
	c.become("one", fleet.Waiting)
	c.Settle(noon)
	c.wantPaused("one", "two")
	if c.HasFreePrompt(c.Sessions["one"]) || c.WakeDue("two") || !c.NextExpiry().Equal(noon.Add(30*time.Second)) {
		t.Fatal("a prompt or mail would start a turn")
	}
	if mail := c.Inbox("lead").Unread; len(mail) != 1 || !strings.Contains(mail[0].Text, "budget") {
		t.Fatalf("the Manager has %+v", mail)
	}

	_, err = c.Spawn(fleet.Spawn{ID: "three", Name: "three", Caller: "lead", Mission: "none"}, noon)
	c.refused(err, "has spent its budget")
	c.spawn(fleet.Spawn{ID: "mine", Mission: "m"})

	c.must(c.Enqueue("one", "p2", "mine"))
	c.Settle(noon)
	if !c.HasFreePrompt(c.Sessions["one"]) || c.Queued("one")[0].ID != "p2" {
		t.Fatalf("the person's prompt is held: %+v", c.Queued("one"))
	}
	c.Dequeue("one", "p2")

	c.SetBudget("m", 0)
	c.Settle(noon)
	c.wantPaused()
	if !c.HasFreePrompt(c.Sessions["one"]) || !c.WakeDue("two") {
		t.Fatal("what was held does not go on")
	}
}

func TestALeadIsRedOnceABudgetHoldsItsTeam(t *testing.T) {
	c := funded(t)
	c.spend("one", 10)
	c.must(c.EnqueueFrom("lead", "one", "p", "more"))
	c.become("lead", fleet.Working)
	c.Observe("lead", fleet.Status{State: fleet.Waiting, Detail: "Done."}, noon)
	c.Settle(noon)
	if got := c.Resolve()["lead"].Attention; got != fleet.NeedsYou {
		t.Fatalf("the Manager is %s, and nothing will wake it", got)
	}
}

func TestTheReserveHoldsWorkersUntilTheReset(t *testing.T) {
	c, reset := funded(t), noon.Add(time.Hour)
	hear := func(percent float64, at time.Time) {
		for _, id := range []fleet.SessionID{"design", "lead", "one", "two"} {
			c.SetAccount(id, "claude", fleet.Account{Agent: "claude", FiveHour: fleet.Allowance{UsedPercent: percent, Resets: reset}, Seen: at}, noon)
		}
		c.Settle(noon)
	}
	hear(95, noon)
	c.wantPaused()
	c.Policy.ReservePercent = 80
	hear(10, noon.Add(-time.Minute))
	c.wantPaused("one", "two")
	_, err := c.Spawn(fleet.Spawn{ID: "three", Name: "three", Caller: "lead", Program: fleet.Program{Agent: "claude"}}, noon)
	c.refused(err, "usage.reserve_percent")
	c.spawn(fleet.Spawn{ID: "other", Caller: "lead", Program: fleet.Program{Agent: "codex"}})

	c.must(c.EnqueueFrom("lead", "one", "p1", "more"))
	c.must(c.EnqueueFrom("lead", "two", "p2", "more"))
	for _, still := range [][]fleet.SessionID{{"one", "two"}, {"two"}, nil} {
		now := c.NextExpiry()
		c.Expire(now)
		c.Settle(now)
		c.wantPaused(still...)
	}
}

func TestSessionsGoOnFromTheTopDownAndOneAtATime(t *testing.T) {
	c := funded(t)
	for _, id := range []fleet.SessionID{"two", "one", "lead", "design"} {
		c.Observe(id, fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleUsageLimit, LimitResets: noon.Add(time.Hour)}, noon)
	}
	var last time.Time
	for still := []fleet.SessionID{"lead", "one", "two"}; len(still) > 0; still = still[1:] {
		now := c.NextExpiry()
		c.Expire(now)
		if c.wantPaused(still...); !now.After(last) {
			t.Fatalf("two went on at %s", now)
		}
		last = now
	}
}
