package daemon

import (
	"context"
	"time"

	"director/fleet"
)

// wakeLine is all that a woken agent is told. No word of the mail is in it, so none is ever typed.
const wakeLine = "Director: you have mail. Run `director message inbox` and deal with it."

// wakeForMail tells an agent at its prompt that it has mail.
func (t *tracker) wakeForMail(ctx context.Context) (obstacle, error) {
	if held, err := t.obstacle(ctx); held != "" {
		return held, err
	}
	id := newID[fleet.PromptID]()
	_, err := t.daemon.ledger.change(func(f *fleet.Fleet) error {
		if f.Sessions[t.session] == nil || !f.MayWake(t.session) {
			return nil
		}
		f.Woken(t.session, f.Inbox(t.session).Received, time.Now())
		return f.Enqueue(t.session, id, wakeLine)
	})
	return "", err
}
