package daemon

import (
	"context"
	"log/slog"
	"time"

	"director/fleet"
	"director/internal/ledger"
	"director/internal/system/async"
)

const (
	// lookAgain is how soon a screen that stood in the way is read again. Leaving copy mode prints nothing.
	lookAgain = 250 * time.Millisecond
	tryAgain  = time.Second
)

// dispatch gives a courier to each session that has prompts to take, or mail to be woken for.
func (d *daemon) dispatch() {
	for m := range d.ledger.States(d.life) {
		for id := range m.Queues {
			d.sendCourier(m, id)
		}
		for id, inbox := range m.Inboxes {
			if inbox.Fresh {
				d.sendCourier(m, id)
			}
		}
	}
}

func (d *daemon) sendCourier(m *ledger.State, id fleet.SessionID) {
	if t := d.trackerOf(m.Sessions[id]); t != nil && t.hasErrand(m) && t.courier.CompareAndSwap(false, true) {
		go func() {
			t.runErrands()
			t.courier.Store(false)
			// An errand may have come while this one was leaving.
			if m := d.ledger.Now(); m.Sessions[id] != nil && d.life.Err() == nil {
				d.sendCourier(m, id)
			}
		}()
	}
}

func (t *tracker) hasErrand(m *ledger.State) bool {
	s := m.Sessions[t.session]
	if s == nil || !s.Live() || s.Process.Launch != t.launch || t.life.Err() != nil {
		return false
	}
	if queued := m.Queued(s.ID); len(queued) > 0 {
		return s.AtPrompt() || queued[0].Begun == t.launch && s.State != fleet.Blocked
	}
	return m.WakeDue(s.ID) && t.profile().IsAgent()
}

// runErrands is the only one that types prompts into its session.
func (t *tracker) runErrands() {
	ctx, cancel := context.WithCancel(t.life)
	defer cancel()
	defer context.AfterFunc(t.daemon.life, cancel)()
	for m := t.daemon.ledger.Now(); ctx.Err() == nil && t.hasErrand(m); m = t.daemon.ledger.Now() {
		var held obstacle
		var err error
		if queued := m.Queued(t.session); len(queued) > 0 {
			held, err = t.submit(ctx, queued[0])
		} else {
			held, err = t.wakeForMail(ctx)
		}
		if err != nil && ctx.Err() == nil {
			slog.Warn("cannot type", "session", t.session, "error", err)
			async.Sleep(ctx, tryAgain)
		} else if held != "" {
			async.Sleep(ctx, lookAgain)
		}
	}
}
