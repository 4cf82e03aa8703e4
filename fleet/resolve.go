package fleet

import (
	"cmp"
	"slices"
	"time"
)

// Standing is all that follows from a session's place in the fleet.
type Standing struct {
	Role Role
	// Derived is the role that the session would have with no declaration.
	Derived   Role
	Attention Attention
	// Unattended is a declared Worker that needs input and has no live Supervisor.
	Unattended bool
	// Orphaned is a live session whose Supervisor has ended.
	Orphaned bool
	// Explanation names the role and says why the session has it.
	Explanation string
	// AttentionReason says why the session has its colour.
	AttentionReason string

	// Need is what the person is wanted for at this row, since NeedSince. Every red row has one, and
	// so has any other that waits for the person with no red row to stand for it.
	Need      Need
	NeedSince time.Time
	// OnBehalfOf is the Workers that a red row stands for, the most urgent first.
	OnBehalfOf SessionIDs
	// HoldsUp counts the live sessions below a row with a need, and the tasks that wait for its tasks.
	HoldsUp int
	// Notifies means that the need is worth interrupting the person for.
	Notifies bool
}

// Resolve works out every session's standing, in time linear in the fleet's size.
// Nothing else decides a role or a colour.
func (f *Fleet) Resolve() map[SessionID]Standing {
	r := resolver{chart: f.chart(), standings: make(map[SessionID]Standing, len(f.Sessions)), tasksHeldUp: f.holdsUp()}
	for _, s := range f.Sessions {
		if !s.Live() || !f.live(s.Supervisor) {
			r.resolve(s)
		}
	}
	return r.standings
}

type resolver struct {
	chart
	standings   map[SessionID]Standing
	tasksHeldUp map[SessionID]int
}

// resolve works out the standings of a session and of its live team, from the bottom up. It returns
// the size of that team, and the Workers in it whose needs are still on their way up to the person.
func (r resolver) resolve(s *Session) (below int, pleas []*Session) {
	if s.Live() {
		for _, report := range r.liveReports[s.ID] {
			size, more := r.resolve(report)
			below, pleas = below+size+1, append(pleas, more...)
		}
	}
	supervisor, liveReports := r.Sessions[s.Supervisor], len(r.liveReports[s.ID])
	supervised := supervisor != nil && supervisor.Live()
	want, since := r.want(s)
	st := Standing{
		Role:       roleOf(s.Declared, supervised, liveReports),
		Derived:    roleOf("", supervised, liveReports),
		Unattended: s.Declared == Worker && s.Live() && want != "" && !supervised,
		Orphaned:   s.Live() && supervisor != nil && !supervised,
	}
	in := situation{
		role: st.Role, want: want, unattended: st.Unattended, hushed: r.hushed(s),
		awaitsTeam:      want == NeedPrompt && s.IsAgent() && r.awaitsTeam(s),
		standsForWorker: st.Role != Worker && len(pleas) > 0 && s.IsAgent() && r.Policy.Escalate,
	}
	st.Attention = r.Policy.attentionOf(s, in)
	st.Explanation = explainRole(s, st, supervisor, liveReports)
	st.AttentionReason = cmp.Or(r.explainSeat(s, st.Attention), explainAttention(s, st, want, supervisor))

	quieted := s.Snoozed || in.hushed
	plea := st.Role == Worker && st.Attention != NeedsYou && s.Live() && !quieted && r.beyondSupervisors(s, want)
	switch {
	case st.Attention == NeedsYou, want == NeedCrash, want == NeedRun && !quieted:
	case quieted:
		want = ""
	case plea, st.Unattended, s.BlockedOn == Permission, want == NeedTrouble && st.Role != Worker:
	default:
		want = ""
	}
	if st.Need = want; want != "" {
		st.NeedSince = since
	}
	if in.standsForWorker && st.Attention == NeedsYou {
		r.standFor(s, &st, pleas)
	}
	if st.Need != "" {
		st.HoldsUp = below + r.tasksHeldUp[s.ID]
		st.Notifies = st.Attention == NeedsYou || r.speaksForRun(s) && !r.finished(s) || (s.Service || !supervised) && (want == NeedCrash || s.Trouble == TroubleStalled)
	}
	r.standings[s.ID] = st
	if st.Role != Worker {
		return below, nil
	} else if plea {
		pleas = append(pleas, s)
	}
	return below, pleas
}

// standFor moves the needs of Workers to the red row above them.
func (r resolver) standFor(s *Session, st *Standing, workers []*Session) {
	slices.SortFunc(workers, func(a, b *Session) int {
		return cmp.Or(compareNeeds(r.standings[a.ID], r.standings[b.ID]), cmp.Compare(a.Number, b.Number))
	})
	if first := r.standings[workers[0].ID]; !st.Need.Asks() || compareNeeds(first, *st) < 0 {
		st.Need, st.NeedSince = first.Need, first.NeedSince
		if s.State != Blocked {
			st.AttentionReason = r.explainPlea(workers[0], len(workers)-1)
		}
	}
	var ids []SessionID
	for _, worker := range workers {
		covered := r.standings[worker.ID]
		covered.Need, covered.NeedSince, covered.HoldsUp, covered.Notifies = "", time.Time{}, 0, false
		r.standings[worker.ID], ids = covered, append(ids, worker.ID)
	}
	st.OnBehalfOf = ListOf(ids...)
}

// compareNeeds puts questions first, and then the longest wait.
func compareNeeds(a, b Standing) int {
	if asks := a.Need.Asks(); asks && !b.Need.Asks() {
		return -1
	} else if !asks && b.Need.Asks() {
		return 1
	}
	return a.NeedSince.Compare(b.NeedSince)
}
