package terminals

import (
	"context"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
)

// restoreWidth is how many sessions are launched at once.
const restoreWidth = 8

// Restore restarts every lost session, Supervisors first, and tells of each.
func (m *Manager) Restore(ctx context.Context, req api.RestoreRequest, send func(api.Restored) error) error {
	if err := m.awaitLosses(ctx); err != nil {
		return err
	}
	state, continued, err := m.continueLive(req)
	if err != nil {
		return err
	}
	lost := state.Restorable()
	total := len(lost) + len(continued)
	if total == 0 {
		return send(api.Restored{})
	}
	var sending sync.Mutex
	done := 0
	tell := func(step api.Restored) {
		sending.Lock()
		defer sending.Unlock()
		done++
		step.Done, step.Total = done, total
		_ = send(step)
	}
	for _, id := range continued {
		tell(api.Restored{Session: state.SessionView(id), Continued: true})
	}
	slots := make(chan struct{}, restoreWidth)
	for _, rank := range state.Ranks(lost) {
		var launching sync.WaitGroup
		for _, s := range rank {
			slots <- struct{}{}
			launching.Go(func() {
				restarted, err := m.Restart(ctx, s, api.RestartRequest{Env: req.Env, Continue: req.Continue})
				<-slots
				if err != nil {
					tell(api.Restored{Session: state.SessionView(s.ID), Error: err.Error()})
				} else {
					tell(api.Restored{Session: restarted, Continued: s.CutOff && !restarted.CutOff})
				}
			})
		}
		launching.Wait()
	}
	return nil
}

// continueLive tells those that are back already, and still cut off, to go on, if that is asked for.
func (m *Manager) continueLive(req api.RestoreRequest) (state *ledger.State, continued []fleet.SessionID, err error) {
	if !req.Continue {
		return m.Ledger.Now(), nil, nil
	}
	state, err = m.Ledger.Change(func(f *fleet.Fleet) error {
		for _, s := range f.Roster() {
			if !s.Continuing && f.Continue(s.ID, time.Now()) {
				continued = append(continued, s.ID)
			}
		}
		return nil
	})
	return state, continued, err
}

// awaitLosses returns once every session whose tmux server is gone has ended. They end one by one,
// and a restore in between would leave some behind. One that cannot be ended holds up no other for long.
func (m *Manager) awaitLosses(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, lossTimeout)
	defer cancel()
	if err := m.awaitAdopted(ctx); err != nil {
		return err
	}
	ending := slices.DeleteFunc(m.Ledger.Now().Roster(), func(s *fleet.Session) bool { return !s.Live() || serverOf(s).Alive() })
	for _, s := range ending {
		m.awaitEnded(ctx, s)
	}
	return nil
}

const lossTimeout = 15 * time.Second
