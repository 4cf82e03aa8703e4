package fleet_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"director/fleet"
)

// shift is a random history of a fleet, with a witness who notes when each session stopped and who was told.
type shift struct {
	*fleet.Fleet
	now time.Time
	// stopped is when each session last came to need somebody. A turn counts from its start, since a report in it stands for its end.
	stopped, turnBegan map[fleet.SessionID]time.Time
	// told is when a session last had mail from another.
	told map[[2]fleet.SessionID]time.Time
}

// change is one change of the ledger's, a second after the last.
func (h *shift) change(apply func()) {
	h.now = h.now.Add(time.Second)
	apply()
	h.Settle(h.now)
	for to, inbox := range h.Inboxes {
		for _, m := range inbox.Unread {
			if pair := [2]fleet.SessionID{to, m.From}; m.At.After(h.told[pair]) {
				h.told[pair] = m.At
			}
		}
	}
}

func (h *shift) pick(t *rapid.T, fits func(*fleet.Session) bool) *fleet.Session {
	all := slices.DeleteFunc(h.Roster(), func(s *fleet.Session) bool { return !fits(s) })
	if len(all) == 0 {
		t.Skip("no session fits")
	}
	return all[rapid.IntRange(0, len(all)-1).Draw(t, "session")]
}

func anySession(*fleet.Session) bool { return true }

func isWorking(s *fleet.Session) bool { return s.State == fleet.Working }

func (h *shift) see(id fleet.SessionID, status fleet.Status) {
	h.change(func() {
		was := h.Sessions[id]
		h.Observe(id, status, h.now)
		switch s := h.Sessions[id]; {
		case s.Status == was.Status:
		case s.State == fleet.Blocked || s.Trouble != "":
			h.stopped[id] = h.now
		case s.State == fleet.Working && !was.InTurn:
			h.turnBegan[id] = h.now
			delete(h.stopped, id)
		case s.State == fleet.Working:
			delete(h.stopped, id)
		case s.State == fleet.Waiting && was.InTurn:
			h.stopped[id] = h.turnBegan[id]
		}
	})
}

func (h *shift) Spawn(t *rapid.T) {
	if len(h.Sessions) >= 6 {
		t.Skip("enough sessions")
	}
	req := fleet.Spawn{ID: fleet.SessionID(fmt.Sprint("s", h.LastNumber+1)), DefaultName: "s", Declared: fleet.Role(declarations.Draw(t, "role"))}
	if len(h.Sessions) > 0 && rapid.IntRange(0, 4).Draw(t, "top") > 0 {
		req.Caller = h.pick(t, (*fleet.Session).Live).ID
	}
	kind := rapid.IntRange(0, 7).Draw(t, "kind")
	req.Process, req.Service = fleet.Process{Launch: "l", Agent: kind < 6}, kind == 7
	h.change(func() { _, _ = h.Fleet.Spawn(req, h.now) })
	if h.Sessions[req.ID] != nil {
		h.see(req.ID, fleet.Status{State: fleet.Working})
	}
}

func (h *shift) Work(t *rapid.T) {
	h.see(h.pick(t, func(s *fleet.Session) bool { return s.Live() && s.State != fleet.Starting }).ID, fleet.Status{State: fleet.Working})
}

func (h *shift) Stop(t *rapid.T) {
	s, reset := h.pick(t, isWorking), h.now.Add(time.Hour)
	ends := []fleet.Status{
		{State: fleet.Waiting, Detail: "Done."}, {State: fleet.Waiting, Detail: "Done."}, {State: fleet.Waiting, Detail: "Which?"}, {State: fleet.Ready},
		{State: fleet.Blocked, BlockedOn: fleet.Permission}, {State: fleet.Blocked, BlockedOn: fleet.Question}, {State: fleet.Blocked, BlockedOn: fleet.Auth},
		{State: fleet.Working, Trouble: fleet.TroubleStalled},
		{State: fleet.Waiting, Trouble: fleet.TroubleAPIError, Detail: "529"}, {State: fleet.Waiting, Trouble: fleet.TroubleUsageLimit},
		{State: fleet.Waiting, Trouble: fleet.TroubleUsageLimit, LimitResets: reset}, {State: fleet.Working, Trouble: fleet.TroubleUsageLimit, LimitResets: reset},
	}
	if s.Service {
		ends = ends[:7]
	} else if !s.IsAgent() {
		ends = ends[:8]
	}
	h.see(s.ID, rapid.SampledFrom(ends).Draw(t, "end"))
}

func (h *shift) Finish(t *rapid.T) {
	h.see(h.pick(t, isWorking).ID, fleet.Status{State: fleet.Waiting, Detail: "Done."})
}

func (h *shift) Report(t *rapid.T) {
	id := h.pick(t, isWorking).ID
	h.change(func() { _, _ = h.Fleet.Report(id, "result", h.now) })
}

func (h *shift) Raise(t *rapid.T) {
	id := h.pick(t, isWorking).ID
	h.change(func() { _ = h.RaiseHand(id, "help", h.now) })
}

func (h *shift) Prompt(t *rapid.T) {
	s := h.pick(t, func(s *fleet.Session) bool { return s.Live() && s.IsAgent() })
	h.change(func() {
		h.Reply(s.ID, s.Supervisor)
		_ = h.EnqueueFrom(s.Supervisor, s.ID, fleet.PromptID(h.now.String()), "more")
	})
}

// deliver is what a tracker does for an agent at its prompt. It reports whether it did anything.
func (h *shift) deliver(id fleet.SessionID) (began bool) {
	switch s := h.Sessions[id]; {
	case s.State == fleet.Starting:
		h.see(id, fleet.Status{State: fleet.Ready})
		return true
	case s.AtPrompt() && h.HasFreePrompt(s):
		h.change(func() {
			h.Dequeue(id, h.Queued(id)[0].ID)
			h.ExpectTurn(id, "", h.now)
		})
	case s.IsAgent() && h.WakeDue(id):
		h.change(func() {
			if began = h.MayWake(id); began {
				h.Woken(id, h.Inbox(id).Received, h.now)
				h.ExpectTurn(id, "", h.now)
			}
		})
		if !began {
			return true
		}
	default:
		return false
	}
	h.see(id, fleet.Status{State: fleet.Working})
	return true
}

func (h *shift) Deliver(t *rapid.T) { h.deliver(h.pick(t, (*fleet.Session).Live).ID) }

func (h *shift) Read(t *rapid.T) {
	id := h.pick(t, isWorking).ID
	h.change(func() { h.MarkRead(id) })
}

func (h *shift) End(t *rapid.T) {
	id := h.pick(t, (*fleet.Session).Live).ID
	ending := rapid.SampledFrom([]fleet.Ending{{Code: new(int)}, {}, {Lost: true}}).Draw(t, "ending")
	h.change(func() { h.Fleet.End(id, ending, h.now) })
}

func (h *shift) Restart(t *rapid.T) {
	s, goOn := h.pick(t, anySession), rapid.Bool().Draw(t, "continue")
	h.change(func() {
		if _ = h.Fleet.Restart(s.ID, "l", s.Process, h.now); goOn {
			h.Continue(s.ID, h.now)
		}
		if !s.Live() {
			h.stopped[s.ID] = s.Since
		} else if s.InTurn {
			h.stopped[s.ID] = h.now
		}
	})
}

func (h *shift) Rearrange(t *rapid.T) {
	id, other := h.pick(t, anySession).ID, h.pick(t, anySession).ID
	step, role := rapid.IntRange(0, 5).Draw(t, "step"), fleet.Role(declarations.Draw(t, "role"))
	h.change(func() {
		switch step {
		case 0, 1:
			_ = h.Supervise(id, other, h.now)
		case 2:
			_ = h.Supervise(id, "", h.now)
		case 3:
			_ = h.HandOver(id, other, h.now)
		case 4:
			h.Declare(id, role)
		default:
			_ = h.Remove(id)
		}
	})
}

func (h *shift) Wait(t *rapid.T) {
	h.now = h.now.Add(rapid.SampledFrom([]time.Duration{time.Minute, 2 * time.Hour}).Draw(t, "time"))
	h.change(func() { h.Expire(h.now) })
}

// Spend puts a session on the mission and the account, and then has one of the two run out or last again.
func (h *shift) Spend(t *rapid.T) {
	id, step := h.pick(t, (*fleet.Session).Live).ID, rapid.IntRange(0, 2).Draw(t, "step")
	h.change(func() {
		_ = h.Attach(id, "m", h.now)
		switch step {
		case 0:
			h.Fleet.Spend(id, fleet.Charge{At: h.now, Usage: fleet.Usage{Cost: 1, Priced: true}}, h.now)
			h.SetBudget("m", 1)
		case 1:
			h.SetBudget("m", 0)
		default:
			h.SetAccount(id, "a", fleet.Account{FiveHour: fleet.Allowance{UsedPercent: 90, Resets: h.now.Add(time.Hour)}, Seen: h.now}, h.now)
		}
	})
}

// willGoOn is a naive statement of who needs nobody: the session, or one below it, works or is about to.
func (h *shift) willGoOn(s *fleet.Session) bool {
	switch {
	case !s.Live() || s.Service && len(h.Team(s.ID)) == 0:
		return false
	case s.Service, s.State == fleet.Blocked, s.Trouble == fleet.TroubleStalled:
	case s.State == fleet.Working, s.State == fleet.Starting, s.Pause.Holds, !s.TurnDue.IsZero():
		return true
	case s.Hold.Holds && s.Hold.Cause == fleet.ByReserve:
		return true
	case !s.Overdue && (h.HasFreePrompt(s) || s.IsAgent() && h.WakeDue(s.ID)):
		return true
	}
	return slices.ContainsFunc(h.Roster(), func(below *fleet.Session) bool { return below.Supervisor == s.ID && h.willGoOn(below) })
}

// Check is the rule: every session that has stopped making progress is known to someone who can act.
func (h *shift) Check(t *rapid.T) {
	standings, atTab := h.Resolve(), map[fleet.SessionID]bool{}
	for id, st := range standings {
		atTab[id] = atTab[id] || st.Need != ""
		for _, worker := range st.OnBehalfOf.All() {
			atTab[worker] = true
		}
		if red := st.Attention == fleet.NeedsYou; red && (st.Need == "" || st.Role == fleet.Worker) || !red && len(st.OnBehalfOf.All()) > 0 {
			t.Fatalf("%s is %+v", id, st)
		}
	}
	for id, s := range h.Sessions {
		supervisor, stopped := h.Sessions[s.Supervisor], h.stopped[id]
		if s.State != fleet.Blocked && s.Trouble != fleet.TroubleStalled && (h.willGoOn(s) || s.Service) {
			stopped = time.Time{}
		}
		if s.Raise.At.After(stopped) {
			stopped = s.Raise.At
		}
		var fault string
		switch {
		case atTab[id] || s.State == fleet.Exited:
		case s.State == fleet.Crashed, s.BlockedOn == fleet.Permission, s.BlockedOn == fleet.Auth, s.Overdue:
			fault = "only the person can act"
		case stopped.IsZero():
		case standings[id].Role != fleet.Worker || supervisor == nil || !supervisor.Live():
			fault = "it answers to the person"
		case h.told[[2]fleet.SessionID{supervisor.ID, id}].Before(stopped):
			fault = "its Supervisor was never told"
		case h.Inbox(supervisor.ID).Limited && slices.ContainsFunc(h.Inbox(supervisor.ID).Unread, func(m fleet.Mail) bool { return m.From == id }):
			fault = "its Supervisor is not woken"
		}
		if fault != "" {
			t.Fatalf("nobody knows of %s, and %s: %s\n%+v", id, fault, encoded(h.Fleet), standings[id])
		}
	}
}

// runOut lets all happen that needs no person, and checks that no row stays calm for something that never comes.
func (h *shift) runOut(t *rapid.T) {
	for busy := true; busy; {
		busy = false
		for _, s := range h.Roster() {
			if s = h.Sessions[s.ID]; s.State == fleet.Working && !s.Pause.Holds {
				h.change(func() { h.MarkRead(s.ID) })
				h.see(s.ID, fleet.Status{State: fleet.Waiting, Detail: "Done."})
				busy = true
			}
			busy = s.Live() && h.deliver(s.ID) || busy
			h.Check(t)
		}
		if next := h.NextExpiry(); !busy && !next.IsZero() {
			h.now, busy = slices.MaxFunc([]time.Time{h.now, next}, time.Time.Compare), true
			h.change(func() { h.Expire(h.now) })
		}
	}
	for id, st := range h.Resolve() {
		if cause, _ := h.Sessions[id].PausedBy(); cause == fleet.ByBudget && st.Attention == fleet.AttentionPaused {
			continue
		}
		if slices.Contains([]fleet.Attention{fleet.Leading, fleet.AttentionPaused, fleet.AttentionWorking}, st.Attention) {
			t.Fatalf("%s is %s for ever: %+v", id, st.Attention, h.Sessions[id])
		}
	}
}

func TestEverySessionThatHasStoppedIsKnownToSomeoneWhoCanAct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := &shift{
			Fleet: fleet.New(), now: noon,
			stopped: map[fleet.SessionID]time.Time{}, turnBegan: map[fleet.SessionID]time.Time{}, told: map[[2]fleet.SessionID]time.Time{},
		}
		h.Policy.MaxWakesPerHour = rapid.SampledFrom([]int{1, 60}).Draw(t, "wakes")
		h.Policy.Escalate = rapid.IntRange(0, 3).Draw(t, "escalate") > 0
		h.Policy.ReservePercent = 80
		_ = h.CreateMission("m", "m", "", "", noon)
		t.Repeat(map[string]func(*rapid.T){
			"": h.Check, "spawn": h.Spawn, "work": h.Work, "stop": h.Stop, "finish": h.Finish, "report": h.Report, "raise": h.Raise, "prompt": h.Prompt,
			"deliver": h.Deliver, "read": h.Read, "end": h.End, "restart": h.Restart, "rearrange": h.Rearrange, "wait": h.Wait, "spend": h.Spend,
		})
		h.runOut(t)
	})
}
