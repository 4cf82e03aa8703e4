package daemon

import (
	"context"
	"slices"
	"sync"

	"director/fleet"
	"director/internal/api"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
)

// restoreWidth is how many sessions are launched at once.
const restoreWidth = 8

func (d *daemon) restore(c call, req api.Environment, send func(api.Restored) error) error {
	if err := d.awaitLosses(c); err != nil {
		return err
	}
	m := d.ledger.Now()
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
					step.Session, step.Error = m.SessionView(s.ID), err.Error()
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

// awaitLosses returns once every session whose terminal is gone has ended. They end one by one, and
// a restore in between would leave some behind. One that cannot be ended holds up no other for long.
func (d *daemon) awaitLosses(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	if err := d.awaitReconciled(ctx); err != nil {
		return err
	}
	// Before tmux is asked, since a later launch would be missing from its answer.
	ending := map[fleet.LaunchID]bool{}
	for _, s := range d.ledger.Now().Sessions {
		ending[s.Process.Launch] = true
	}
	var panes []tmux.Pane
	var err error
	if !async.Retry(ctx, "list the terminals", func() error {
		panes, err = d.tmux.Panes(ctx)
		return err
	}) {
		return err
	}
	for _, pane := range panes {
		delete(ending, pane.Launch)
	}
	for m := range d.ledger.States(ctx) {
		if !slices.ContainsFunc(m.Roster(), func(s *fleet.Session) bool { return s.Live() && ending[s.Process.Launch] }) {
			break
		}
	}
	return nil
}
