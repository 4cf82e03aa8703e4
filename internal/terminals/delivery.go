package terminals

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/terminals/typing"
)

const (
	deliveryRetryDelay = time.Second
	// heldInterval bounds how often a screen that stands in the way, and keeps changing, is read.
	heldInterval = 100 * time.Millisecond
)

// deliver types the session's queued prompts, and wakes it for its mail. Nothing else does either.
// It returns at an obstacle, and is run again when the session prints or changes.
func (t *tracker) deliver(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.Stopping, cancel)()
	t.awaitsOutput.Store(true)
	for state := t.Ledger.Now(); ctx.Err() == nil && t.process.Alive() && t.hasDelivery(state.Fleet); state = t.Ledger.Now() {
		held, err := t.deliverNext(ctx, state.Queued(t.launch.SessionID))
		switch {
		case err != nil && ctx.Err() == nil:
			slog.Warn("cannot type", "session", t.launch.SessionID, "error", err)
			async.Sleep(ctx, deliveryRetryDelay)
		case held != "":
			async.Sleep(ctx, cmp.Or(held.Recheck(), heldInterval))
			if held.Recheck() == 0 {
				return
			}
		}
	}
	t.awaitsOutput.Store(false)
}

func (t *tracker) deliverNext(ctx context.Context, queued []fleet.Prompt) (typing.Obstacle, error) {
	// An agent can have the terminal before it says so, and be gone before that is noticed.
	if !t.ownProfile().IsAgent() && (len(queued) == 0 || queued[0].Begun != t.launch.ID || queued[0].Guest != "") {
		t.findAgent()
	}
	if len(queued) == 0 {
		return t.wakeForMail(ctx)
	}
	held, err := t.typist.Submit(ctx, queued[0])
	reason := held.Reason()
	if err != nil {
		reason = "its terminal cannot be reached: " + err.Error()
	}
	if reason != queued[0].Held && ctx.Err() == nil && t.process.Alive() {
		t.launch.Record(func(f *fleet.Fleet) { f.HoldPrompt(t.launch.SessionID, queued[0].ID, reason, time.Now()) })
	}
	return held, err
}

func (t *tracker) hasDelivery(f *fleet.Fleet) bool {
	s := t.launch.In(f)
	if s == nil || !s.Live() {
		return false
	}
	if queued := f.Queued(s.ID); len(queued) > 0 {
		return s.AtPrompt() && f.HasFreePrompt(s) || queued[0].Begun == t.launch.ID
	}
	return f.WakeDue(s.ID) && t.profile().IsAgent()
}
