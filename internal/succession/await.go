package succession

import (
	"context"
	"time"

	"director/fleet"
)

// checkInterval is how often a wait looks at the time and the logs, which the ledger does not follow.
const checkInterval = 500 * time.Millisecond

// await reports whether a test was passed in time. Its session is nil once that has been removed.
func (m *Successions) await(ctx context.Context, id fleet.SessionID, limit time.Duration, test func(*fleet.Fleet, *fleet.Session) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for ctx.Err() == nil {
		state := m.ledger.Now()
		if test(state.Fleet, state.Sessions[id]) {
			return true
		}
		select {
		case <-state.Outdated():
		case <-time.After(checkInterval):
		case <-ctx.Done():
		}
	}
	return false
}

// streak times a condition.
type streak struct{ since time.Time }

// lasted reports whether the condition has held at every call for so long.
func (s *streak) lasted(holds bool, d time.Duration) bool {
	if !holds {
		s.since = time.Time{}
	} else if s.since.IsZero() {
		s.since = time.Now()
	}
	return holds && time.Since(s.since) >= d
}
