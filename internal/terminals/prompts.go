package terminals

import (
	"context"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/system/async"
	"director/internal/terminals/typing"
)

// receiptTimeout is how long a sender waits to be told that the text went in.
const receiptTimeout = 7 * time.Second

// Typist is the way to press keys in a live session.
func (m *Manager) Typist(s *fleet.Session) (*typing.Typist, error) {
	t, err := m.liveTracker(s)
	if err != nil {
		return nil, err
	}
	return t.typist, nil
}

// AwaitReceipt says what becomes of a prompt that has just been queued, with no other before it.
func (m *Manager) AwaitReceipt(ctx context.Context, session fleet.SessionID, prompt fleet.PromptID) api.Receipt {
	ctx, cancel := context.WithTimeout(ctx, receiptTimeout)
	defer cancel()
	for {
		state := m.Ledger.Now()
		if !state.IsQueued(session, prompt) {
			return api.Receipt{Session: session, Submitted: true}
		}
		held := m.obstacleToFirst(ctx, state, session)
		if held != typing.Starting && held != typing.NotTakenYet || !async.Sleep(ctx, 20*time.Millisecond) {
			return api.Receipt{Session: session, Queued: true, Reason: string(held)}
		}
	}
}

// obstacleToFirst says what keeps a session's first prompt in its queue.
func (m *Manager) obstacleToFirst(ctx context.Context, state *ledger.State, id fleet.SessionID) typing.Obstacle {
	s := state.Sessions[id]
	t := m.trackerOf(s)
	switch {
	case t != nil && state.Queued(id)[0].Begun == t.launch.ID && s.State != fleet.Blocked:
		return typing.NotTakenYet
	case t == nil || !s.Live():
		return typing.Ended
	}
	held, _ := t.typist.Obstacle(context.WithoutCancel(ctx))
	// What is in the way may be this very prompt, begun meanwhile.
	if held == "" || m.Ledger.Now().Queues[id] != state.Queues[id] {
		return typing.NotTakenYet
	}
	return held
}
