package daemon

import (
	"time"

	"director/fleet"
)

// expire lets the fleet's timers run out.
func (d *daemon) expire() {
	for d.life.Err() == nil {
		m := d.ledger.now()
		var due <-chan time.Time
		if next := m.NextExpiry(); !next.IsZero() {
			// A timer stands still while the machine sleeps, and the clock does not.
			due = time.After(min(time.Until(next.Round(0)), time.Minute))
		}
		select {
		case <-due:
			d.ledger.record(func(f *fleet.Fleet) { f.Expire(time.Now().Round(0)) })
		case <-m.over:
		case <-d.life.Done():
		}
	}
}
