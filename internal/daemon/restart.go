package daemon

import (
	"time"

	"director/fleet"
	"director/internal/api"
)

func (d *daemon) restartSession(c call, req api.RestartRequest) (api.Session, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	return d.restart(c, s, req.Env, req.Size)
}

func (d *daemon) restart(c call, s *fleet.Session, env []string, size api.Size) (api.Session, error) {
	old := s.Process
	cleared := false
	m, err := d.launch(c, launch{
		session: s.ID, prompt: heldPrompt(d.ledger.Now().Fleet, s), env: env, size: size,
		enter: func(f *fleet.Fleet, process fleet.Process) error {
			return f.Restart(s.ID, old.Launch, process, time.Now())
		},
		// The old process goes unwatched, so that its end is no event.
		clear: func() error {
			if t := d.trackerOf(s); t != nil && s.Live() {
				t.retire()
				cleared = true
				defer d.closeTerminal(old.Launch)
				return d.endTree(old.Launch, processOf(old))
			}
			return nil
		},
		undo: func(f *fleet.Fleet, cause error) { f.End(s.ID, fleet.Ending{Detail: cause.Error()}, time.Now()) },
	})
	if err != nil && cleared {
		d.ledger.Record(func(f *fleet.Fleet) {
			if now := f.Sessions[s.ID]; now != nil && now.Process.Launch == old.Launch {
				f.End(s.ID, fleet.Ending{Detail: "could not be restarted: " + err.Error()}, time.Now())
			}
		})
	}
	if err != nil {
		return api.Session{}, err
	}
	return m.SessionView(s.ID), nil
}
