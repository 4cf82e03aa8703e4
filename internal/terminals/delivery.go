package terminals

import (
	"context"
	"log/slog"
	"time"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/terminals/typing"
)

const deliveryRetryDelay = time.Second

// deliver types the session's queued prompts, and wakes it for its mail. Nothing else does either.
func (t *tracker) deliver(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.Stopping, cancel)()
	for state := t.Ledger.Now(); ctx.Err() == nil && t.hasDelivery(state.Fleet); state = t.Ledger.Now() {
		var held typing.Obstacle
		var err error
		if queued := state.Queued(t.launch.SessionID); len(queued) > 0 {
			held, err = t.typist.Submit(ctx, queued[0])
		} else {
			held, err = t.wakeForMail(ctx)
		}
		if err != nil && ctx.Err() == nil {
			slog.Warn("cannot type", "session", t.launch.SessionID, "error", err)
			async.Sleep(ctx, deliveryRetryDelay)
		} else if held != "" {
			async.Sleep(ctx, typing.RecheckInterval)
		}
	}
}

func (t *tracker) hasDelivery(f *fleet.Fleet) bool {
	s := t.launch.In(f)
	if s == nil || !s.Live() {
		return false
	}
	if queued := f.Queued(s.ID); len(queued) > 0 {
		return s.AtPrompt() || queued[0].Begun == t.launch.ID && s.State != fleet.Blocked
	}
	return f.WakeDue(s.ID) && t.profile().IsAgent()
}
