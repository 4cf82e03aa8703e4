package terminals

import (
	"context"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/terminals/setup"
)

// Restart launches a session's program again, in a new terminal.
func (m *Manager) Restart(ctx context.Context, s *fleet.Session, req api.RestartRequest) (api.Session, error) {
	old, folder := m.Ledger.LaunchOf(s), findFolder(m.Ledger.Now().Fleet, s.Program.Dir)
	var replaced *tracker
	state, err := m.launch(ctx, launchRequest{
		session: s.ID, prompt: undeliveredPrompt(m.Ledger.Now().Fleet, s), env: req.Env, size: req.Size,
		enter: func(f *fleet.Fleet, process fleet.Process) error {
			if err := folder.check(f); err != nil {
				return err
			}
			err := f.Restart(s.ID, old.ID, process, time.Now())
			if err == nil && req.Fresh {
				f.StartAfresh(s.ID)
			}
			return err
		},
		// The old process goes unwatched, so that its end is no event.
		makeWay: func(ctx context.Context) error {
			t := m.trackerOf(s)
			if t == nil {
				return nil
			}
			t.terminal.Resume()
			if !s.Live() {
				return nil
			}
			replaced = t
			t.retire()
			return m.endProcesses(ctx, old.ID, t.process)
		},
		undo: func(f *fleet.Fleet, cause error) { f.End(s.ID, fleet.Ending{Detail: cause.Error()}, time.Now()) },
	})
	if replaced != nil {
		// Only now, so that a viewer who comes straight back finds the new terminal.
		defer m.closeTerminal(context.WithoutCancel(ctx), replaced.terminal)
	}
	if err == nil {
		return state.SessionView(s.ID), nil
	}
	if replaced != nil {
		old.Record(func(f *fleet.Fleet) {
			f.End(s.ID, fleet.Ending{Detail: "could not be restarted: " + err.Error()}, time.Now())
		})
	}
	return api.Session{}, err
}

// undeliveredPrompt is a first prompt that never reached its program, unless that is still queued.
func undeliveredPrompt(f *fleet.Fleet, s *fleet.Session) string {
	if len(f.Queued(s.ID)) > 0 {
		return ""
	} else if w := dueSetup(f, s); w != nil {
		return setup.HeldPrompt(w)
	}
	return f.OwedBrief(s)
}

// restoreWidth is how many sessions are launched at once.
const restoreWidth = 8

// Restore restarts every lost session, Supervisors first, and tells of each.
func (m *Manager) Restore(ctx context.Context, env []string, send func(api.Restored) error) error {
	if err := m.awaitLosses(ctx); err != nil {
		return err
	}
	state := m.Ledger.Now()
	lost := state.Restorable()
	if len(lost) == 0 {
		return send(api.Restored{})
	}
	var sending sync.Mutex
	done, slots := 0, make(chan struct{}, restoreWidth)
	for _, rank := range state.Ranks(lost) {
		var launching sync.WaitGroup
		for _, s := range rank {
			slots <- struct{}{}
			launching.Go(func() {
				restarted, err := m.Restart(ctx, s, api.RestartRequest{Env: env})
				<-slots
				step := api.Restored{Session: restarted, Total: len(lost)}
				if err != nil {
					step.Session, step.Error = state.SessionView(s.ID), err.Error()
				}
				sending.Lock()
				defer sending.Unlock()
				done++
				step.Done = done
				_ = send(step)
			})
		}
		launching.Wait()
	}
	return nil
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
