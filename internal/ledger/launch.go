package ledger

import "director/fleet"

// Launch is the ledger as one launch of a session sees it. Once the session has been removed or
// restarted, it sees nothing and changes nothing.
type Launch struct {
	*Ledger
	SessionID fleet.SessionID
	ID        fleet.LaunchID
}

// LaunchOf returns the session's latest launch.
func (l *Ledger) LaunchOf(s *fleet.Session) Launch { return Launch{l, s.ID, s.Process.Launch} }

// In is the session's record in a fleet, or nil if this is not its launch there.
func (l Launch) In(f *fleet.Fleet) *fleet.Session {
	if s := f.Sessions[l.SessionID]; s != nil && s.Process.Launch == l.ID {
		return s
	}
	return nil
}

// Session is In for the latest state.
func (l Launch) Session() *fleet.Session { return l.In(l.Now().Fleet) }

// Change is Ledger.Change for a change that is about this launch.
func (l Launch) Change(apply func(*fleet.Fleet) error) (*State, error) {
	return l.Ledger.Change(func(f *fleet.Fleet) error {
		if l.In(f) == nil {
			return nil
		}
		return apply(f)
	})
}

// Record is Ledger.Record for a fact that is about this launch.
func (l Launch) Record(apply func(*fleet.Fleet)) *State {
	return l.Ledger.Record(func(f *fleet.Fleet) {
		if l.In(f) != nil {
			apply(f)
		}
	})
}
