package terminals

import (
	"context"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/terminals/setup"
	"director/internal/usage"
)

// Restart launches a session's program again, in a new terminal.
func (m *Manager) Restart(ctx context.Context, s *fleet.Session, req api.RestartRequest) (api.Session, error) {
	// Until its last launch is counted to the end, what others have added to its conversation would pass for its own.
	m.Meters.CatchUp(usage.Timeout, s.ID)
	old, folder := m.Ledger.LaunchOf(s), findFolder(m.Ledger.Now().Fleet, s.Program.Dir)
	var replaced *tracker
	state, err := m.launch(ctx, launchRequest{
		session: s.ID, agent: s.Program.Agent, prompt: undeliveredPrompt(m.Ledger.Now().Fleet, s), env: req.Env, size: req.Size,
		enter: func(f *fleet.Fleet, process fleet.Process) error {
			if err := folder.check(f); err != nil {
				return err
			}
			err := f.Restart(s.ID, old.ID, process, time.Now())
			if err == nil && req.Fresh {
				f.StartAfresh(s.ID)
			} else if err == nil && req.Continue {
				f.Continue(s.ID, time.Now())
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
