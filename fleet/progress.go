package fleet

import (
	"slices"
	"time"
)

// overdueAfter is how long a prompt or a wake may take to start a turn. It outlasts turnTimeout, after
// which a wake that an agent's own channel has lost is typed.
const overdueAfter = 30 * time.Second

// chart is a fleet with its live sessions sorted under their Supervisors.
type chart struct {
	*Fleet
	liveReports map[SessionID][]*Session
	// busy keeps the answers of teamWorks.
	busy map[SessionID]bool
}

func (f *Fleet) chart() chart {
	c := chart{f, map[SessionID][]*Session{}, map[SessionID]bool{}}
	for _, s := range f.Sessions {
		if s.Live() && s.Supervisor != "" {
			c.liveReports[s.Supervisor] = append(c.liveReports[s.Supervisor], s)
		}
	}
	return c
}

// teamWorks reports whether results are still to come to a session from below.
func (c chart) teamWorks(id SessionID) bool {
	works, known := c.busy[id]
	if known || len(c.liveReports[id]) == 0 {
		return works
	}
	for _, s := range c.liveReports[id] {
		works = works || c.goesOn(s) || c.teamWorks(s.ID)
	}
	c.busy[id] = works
	return works
}

// awaitsTeam reports whether a session will have another turn because of its team: that works, or its
// mail is about to wake the session.
func (c chart) awaitsTeam(s *Session) bool {
	fromTeam := func(m Mail) bool { return c.Sessions[m.From] != nil && c.answersTo(m.From, s.ID) }
	return c.teamWorks(s.ID) || c.goesOn(s) && slices.ContainsFunc(c.Inbox(s.ID).Unread, fromTeam)
}

// goesOn reports whether a live session works, or will with nobody's help. A service has no results to wait for.
func (f *Fleet) goesOn(s *Session) bool {
	switch {
	case s.Succession.Leaving:
		return f.goesOnInSuccession(s)
	case s.Service || s.State == Blocked || s.Trouble == TroubleStalled:
		return false
	case s.State == Starting || s.State == Working || s.limited():
		return true
	case s.held() && s.Hold.Cause == ByReserve && f.hasPending(s):
		return true
	case s.Seat == Author && f.hushed(s):
		return true
	}
	return f.turnIsDue(s) && !s.Overdue && (s.IsAgent() || !f.queueIsHeld(s.ID))
}

func (f *Fleet) queueIsHeld(id SessionID) bool {
	_, stuck := f.WhyQueued(id)
	return stuck
}

// turnIsDue reports whether a session at its prompt has something on its way that starts a turn.
func (f *Fleet) turnIsDue(s *Session) bool {
	if s.State != Ready && s.State != Waiting || s.limited() {
		return false
	}
	return !s.TurnDue.IsZero() || f.HasFreePrompt(s) || s.IsAgent() && f.WakeDue(s.ID) || s.Update.Merging != "" && f.hasPending(s)
}

// hasPending reports whether a session would start a turn if nothing held it.
func (f *Fleet) hasPending(s *Session) bool {
	return f.Queues[s.ID] != nil || s.IsAgent() && f.Inbox(s.ID).wakes()
}

// Settle draws the conclusions that no single event brings, and so must end every change. It follows the
// budgets and the reserve, begins updates, times the turns that are due, and tells each Supervisor of a session that has nothing left to wait for.
func (f *Fleet) Settle(now time.Time) {
	f.tellOfBudgets(now)
	f.tellOfCollisions(now)
	f.followHolds(now)
	f.beginUpdates()
	var untold []*Session
	for id, was := range f.Sessions {
		switch due := was.IsAgent() && f.turnIsDue(was); {
		case due && was.DueSince.IsZero():
			edit(f.Sessions, id).DueSince = now
		case !due && (!was.DueSince.IsZero() || was.Continuing && was.State != Starting):
			s := edit(f.Sessions, id)
			s.DueSince, s.Overdue, s.Continuing = time.Time{}, false, false
		}
		if was.Untold && was.AtPrompt() {
			untold = append(untold, f.Sessions[id])
		}
	}
	if len(untold) == 0 {
		return
	}
	// A notice gives its Supervisor work, so those further down come first.
	c := f.chart()
	for _, rank := range slices.Backward(f.Ranks(untold)) {
		slices.SortFunc(rank, byNumber)
		for _, s := range rank {
			if !f.goesOn(s) && !c.teamWorks(s.ID) {
				f.notify(edit(f.Sessions, s.ID), now)
				clear(c.busy)
			}
		}
	}
}

// overdueAt is zero while no turn is waited for.
func (s *Session) overdueAt() time.Time {
	if s.DueSince.IsZero() || s.Overdue {
		return time.Time{}
	}
	return s.DueSince.Add(overdueAfter)
}

// giveUpOnTurn is for a prompt that went in and started no turn. The next one is timed afresh.
func (f *Fleet) giveUpOnTurn(id SessionID) {
	s := edit(f.Sessions, id)
	s.TurnDue = time.Time{}
	if s.Aside == asideBegun && !s.onTrial() {
		s.Aside = ""
	}
	if f.Queues[id] != nil {
		s.DueSince = time.Time{}
	}
}
