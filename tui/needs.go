package tui

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"director/fleet"
)

// waitsForPerson reports whether a row has a need. A host with an older Director sends none, so its colours say.
func (s *session) waitsForPerson() bool {
	unresolved := s.BlockedOn == fleet.Permission || s.Unattended || s.runWaits()
	return s.Need != "" || s.red() || s.Attention == fleet.AttentionCrashed || s.Attention == fleet.SubAgent && unresolved && !s.spokenFor
}

func (s *session) red() bool { return s.Attention == fleet.NeedsYou }

// runWaits reports whether the session is idle in a run that only the person can take further.
func (s *session) runWaits() bool {
	speaks := s.Seat == fleet.Author || s.spokenFor || s.Need == fleet.NeedRun
	return speaks && s.RunState.NeedsYou() && s.State != fleet.Working && s.State != fleet.Blocked
}

func (s *session) waitingSince() time.Time {
	if s.NeedSince.IsZero() {
		return s.Since
	}
	return s.NeedSince.Time
}

// blocker is the session that a reply on this row goes to: the first Worker that it is red for, or else itself.
// Its own dialog comes before any Worker, and its own raise before one that has no dialog.
func (s *session) blocker() *session {
	if len(s.redFor) == 0 || s.State == fleet.Blocked || s.Raised != "" && s.redFor[0].State != fleet.Blocked {
		return s
	}
	return s.redFor[0]
}

// urgency is lowest for the rows that the person should see first.
func (s *session) urgency() int {
	switch {
	case s.red() && (s.Need.Asks() || s.State == fleet.Blocked):
		return 0
	case s.red():
		return 1
	case s.Attention == fleet.AttentionCrashed:
		return 2
	default:
		return 3
	}
}

func mostUrgentFirst(sessions []*session) []*session {
	slices.SortStableFunc(sessions, func(a, b *session) int {
		return cmp.Or(a.urgency()-b.urgency(), b.HoldsUp-a.HoldsUp, a.waitingSince().Compare(b.waitingSince()))
	})
	return sessions
}

// round is the rows that the jump key has stopped at, each with the start of the wait that it had then.
// It keeps no order, since that changes under it.
type round map[fleet.SessionID]time.Time

// next returns the row to stop at. Waiting is in order of urgency, and not empty.
func (r round) next(waiting []*session, selected *session) *session {
	for {
		s := r.unvisited(waiting)
		if s == nil {
			clear(r)
			continue
		}
		r[s.ID] = s.waitingSince()
		if s != selected || len(waiting) == 1 {
			return s
		}
	}
}

// unvisited puts a row that has turned red again after the other red ones, and before the rest.
func (r round) unvisited(waiting []*session) *session {
	isNew := func(s *session) bool { _, visited := r[s.ID]; return !visited }
	for _, test := range []func(*session) bool{
		func(s *session) bool { return s.red() && isNew(s) },
		func(s *session) bool { return s.red() && !r[s.ID].Equal(s.waitingSince()) },
		isNew,
	} {
		if i := slices.IndexFunc(waiting, test); i >= 0 {
			return waiting[i]
		}
	}
	return nil
}

// forgetSettled starts afresh for the rows that no longer wait, once nothing is red.
func (r round) forgetSettled(b board) {
	if b.tally.NeedsYou == 0 {
		maps.DeleteFunc(r, func(id fleet.SessionID, _ time.Time) bool { return b.byID[id] == nil || !b.byID[id].waitsForPerson() })
	}
}
