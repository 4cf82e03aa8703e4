package daemon

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/terminals/keeper"
	"director/internal/terminals/tmux"
)

// reconcile brings the record in step with what happened while no daemon ran.
func (d *daemon) reconcile() {
	var panes []tmux.Pane
	if !async.Retry(d.life, "list the terminals", func() (err error) {
		if err = d.tmux.Start(d.life); err == nil {
			panes, err = d.tmux.Panes(d.life)
		}
		return err
	}) {
		return
	}
	kept, err := d.keeper.Connect(d.life)
	if err != nil {
		slog.Warn("no keeper", "error", err)
	}
	terminals := map[fleet.LaunchID]bool{}
	for _, pane := range panes {
		terminals[pane.Launch] = true
	}
	m := d.ledger.Record(func(f *fleet.Fleet) {
		adoptTagged(f, panes, d.ledger.Now().Recovered())
		// In one change, so that no team is seen without the Supervisor that went with it.
		for _, s := range f.Roster() {
			if !terminals[s.Process.Launch] && !processOf(s.Process).Alive() {
				f.End(s.ID, vanished, time.Now())
			}
		}
	})

	var resuming sync.WaitGroup
	for _, s := range m.Sessions {
		if launch := s.Process.Launch; s.Live() || terminals[launch] {
			k := kept[launch]
			delete(kept, launch)
			delete(terminals, launch)
			resuming.Go(func() { d.resume(s, k) })
		}
	}
	resuming.Wait()
	for launch, k := range kept {
		_ = k.Tap.Close()
		d.keeper.Drop(launch)
	}
	// What is left has ended, or is a launcher that was never given its program.
	for launch := range terminals {
		_ = d.tmux.Kill(d.life, launch)
	}
}

// resume takes up a session that an earlier daemon launched.
func (d *daemon) resume(s *fleet.Session, k keeper.Kept) {
	t := d.newTracker(s.ID, s.Program.Agent, s.Process)
	t.begin(s, k.Tap, k.Heard)
	if !t.process.Alive() {
		t.awaitEnd()
		return
	}
	go t.awaitEnd()
	if s.Stopping {
		go func() { _ = d.endTree(t.launch, t.process) }()
	} else if k.Tap == nil {
		go t.retap()
	}
}

func (d *daemon) awaitReconciled(ctx context.Context) error {
	select {
	case <-d.reconciled:
		return nil
	case <-ctx.Done():
		return errors.New("tmux does not answer or cannot be started: see " + d.home.Log())
	}
}
