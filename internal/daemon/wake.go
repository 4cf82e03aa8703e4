package daemon

import (
	"context"
	"time"

	"director/fleet"
	"director/internal/ledger"
)

// wakeLine is all that a woken agent is told. No word of the mail is in it, so none is ever typed.
const wakeLine = "Director: you have mail. Run `director message inbox` and deal with it."

// wakePatience outlasts the ten seconds for which Codex can leave a message in its queue.
const wakePatience = 18 * time.Second

// wakeForMail tells an agent at its prompt that it has mail: by its own channel, or else by typing.
func (t *tracker) wakeForMail(ctx context.Context) (obstacle, error) {
	m := t.daemon.ledger.Now()
	received := m.Inbox(t.session).Received
	if m.Clone().MayWake(t.session) && t.ring(ctx, m.Sessions[t.session]) {
		t.daemon.ledger.Record(t.current(func(f *fleet.Fleet) { f.Woken(t.session, received, time.Now()) }))
		return "", nil
	}
	if held, err := t.obstacle(ctx); held != "" {
		return held, err
	}
	id := ledger.NewID[fleet.PromptID]()
	_, err := t.daemon.ledger.Change(func(f *fleet.Fleet) error {
		if f.Sessions[t.session] == nil || !f.MayWake(t.session) {
			return nil
		}
		f.Woken(t.session, f.Inbox(t.session).Received, time.Now())
		return f.Enqueue(t.session, id, wakeLine)
	})
	return "", err
}

// ring reports whether the agent's own channel started a turn. A wake is counted only then, so one
// that is cut off by the daemon's end is made again, if the mail is still unread.
func (t *tracker) ring(ctx context.Context, was *fleet.Session) bool {
	t.mu.Lock()
	reader := t.reader
	t.mu.Unlock()
	if !reader.Wake(ctx, was.Program.Conversation, wakeLine) {
		return false
	}
	stirred := func(f *fleet.Fleet) bool {
		s := f.Sessions[t.session]
		return s == nil || !s.Since.Equal(was.Since)
	}
	t.daemon.ledger.Record(func(f *fleet.Fleet) {
		if !stirred(f) {
			f.ExpectTurn(t.session, wakeLine, time.Now())
		}
	})
	patient, cancel := context.WithTimeout(ctx, wakePatience)
	defer cancel()
	for m := range t.daemon.ledger.States(patient) {
		if stirred(m.Fleet) {
			return true
		}
	}
	reader.GiveUpWaking()
	return false
}
