package terminals

import (
	"context"
	"time"

	"director/fleet"
	"director/internal/ledger"
	"director/internal/terminals/typing"
)

// wakeLine is all that a woken agent is told. No word of the mail is in it, so none is ever typed.
const wakeLine = "Director: you have mail. Run `director message inbox` and deal with it."

// wakeTimeout outlasts the ten seconds for which an agent may leave a message in its own queue.
const wakeTimeout = 18 * time.Second

// wakeForMail tells an agent at its prompt that it has mail: by its own channel, or else by typing.
func (t *tracker) wakeForMail(ctx context.Context) (typing.Obstacle, error) {
	if !t.profile().IsAgent() {
		return "", nil
	}
	id, state := t.launch.SessionID, t.Ledger.Now()
	s := t.launch.In(state.Fleet)
	if s != nil && state.Clone().MayWake(id) && t.wakeByChannel(ctx, s) {
		t.launch.Record(func(f *fleet.Fleet) { f.Woken(id, state.Inbox(id).Received, time.Now()) })
		return "", nil
	}
	if held, err := t.typist.Obstacle(ctx); held != "" {
		return held, err
	}
	prompt := ledger.NewID[fleet.PromptID]()
	_, err := t.launch.Change(func(f *fleet.Fleet) error {
		if !f.MayWake(id) {
			return nil
		}
		f.Woken(id, f.Inbox(id).Received, time.Now())
		return f.Enqueue(id, prompt, t.withOwedGuide(f, f.Sessions[id], wakeLine))
	})
	return "", err
}

// wakeByChannel reports whether the agent's own channel started a turn. A wake is counted only then,
// so one that is cut off by the daemon's end is made again, if the mail is still unread.
func (t *tracker) wakeByChannel(ctx context.Context, was *fleet.Session) bool {
	// An agent may have entered a mode in which its channel is no way in.
	t.observer.look()
	reader := t.observer.reader
	if !reader.Wake(ctx, was.Program.Conversation, wakeLine) {
		return false
	}
	woke := func(f *fleet.Fleet) bool {
		s := f.Sessions[was.ID]
		return s == nil || !s.Since.Equal(was.Since)
	}
	t.launch.Record(func(f *fleet.Fleet) {
		if !woke(f) {
			f.ExpectTurn(was.ID, wakeLine, time.Now())
		}
	})
	ctx, cancel := context.WithTimeout(ctx, wakeTimeout)
	defer cancel()
	for state := range t.Ledger.States(ctx) {
		if woke(state.Fleet) {
			return true
		}
	}
	reader.GiveUpWaking()
	return false
}
