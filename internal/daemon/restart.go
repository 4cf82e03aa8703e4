package daemon

import (
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
)

// restoreWidth is how many sessions are launched at once.
const restoreWidth = 8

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
		session: s.ID, prompt: heldPrompt(d.ledger.now().Fleet, s), env: env, size: size,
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
		d.ledger.record(func(f *fleet.Fleet) {
			if now := f.Sessions[s.ID]; now != nil && now.Process.Launch == old.Launch {
				f.End(s.ID, fleet.Ending{Detail: "could not be restarted: " + err.Error()}, time.Now())
			}
		})
	}
	if err != nil {
		return api.Session{}, err
	}
	return m.session(s.ID), nil
}

func (d *daemon) restore(c call, req api.Environment, send func(api.Restored) error) error {
	m := d.ledger.now()
	lost := m.Restorable()
	if len(lost) == 0 {
		return send(api.Restored{})
	}
	var sending sync.Mutex
	done, slots := 0, make(chan struct{}, restoreWidth)
	for _, rank := range m.Ranks(lost) {
		var launching sync.WaitGroup
		for _, s := range rank {
			slots <- struct{}{}
			launching.Go(func() {
				restarted, err := d.restart(c, s, req.Env, api.Size{})
				<-slots
				step := api.Restored{Session: restarted, Total: len(lost)}
				if err != nil {
					step.Session, step.Error = m.session(s.ID), err.Error()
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
