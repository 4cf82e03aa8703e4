package fleet

import "cmp"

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
}

// Resolve works out every session's standing, in time linear in the fleet's size.
// Nothing else decides a role or a colour.
func (f *Fleet) Resolve() map[SessionID]Standing {
	liveReports := make(map[SessionID]int)
	for _, s := range f.Sessions {
		if s.Live() {
			liveReports[s.Supervisor]++
		}
	}
	standings := make(map[SessionID]Standing, len(f.Sessions))
	for id, s := range f.Sessions {
		supervisor := f.Sessions[s.Supervisor]
		supervised := supervisor != nil && supervisor.Live()
		st := Standing{
			Role:       roleOf(s.Declared, supervised, liveReports[id]),
			Derived:    roleOf("", supervised, liveReports[id]),
			Unattended: s.Declared == Worker && s.State.NeedsInput() && !supervised,
			Orphaned:   s.Live() && supervisor != nil && !supervised,
		}
		st.Attention = f.Policy.attentionOf(s, st.Role, st.Unattended, f.hushed(s))
		st.Explanation = explainRole(s, st, supervisor, liveReports[id])
		st.AttentionReason = cmp.Or(f.explainSeat(s, st.Attention), explainAttention(s, st, supervisor))
		standings[id] = st
	}
	return standings
}
