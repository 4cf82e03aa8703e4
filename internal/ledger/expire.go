package ledger

import (
	"context"
	"time"

	"director/fleet"
)

// expire lets the fleet's timers run out.
func (l *Ledger) expire(ctx context.Context) {
	for ctx.Err() == nil {
		state := l.Now()
		var due <-chan time.Time
		if next := state.NextExpiry(); !next.IsZero() {
			// A timer stands still while the machine sleeps, and the clock does not.
			due = time.After(min(time.Until(next.Round(0)), time.Minute))
		}
		select {
		case <-due:
			l.Record(func(f *fleet.Fleet) { f.Expire(time.Now().Round(0)) })
		case <-state.Outdated():
		case <-ctx.Done():
		}
	}
}
