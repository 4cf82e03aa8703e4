package daemon

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"time"

	"director/internal/system/async"
	"director/internal/terminals/pane"
	"director/internal/terminals/tmux"
)

// setTap starts reading a tap in place of the last. With none, it only lets go of that.
func (t *tracker) setTap(tap *os.File) {
	t.mu.Lock()
	if tap != nil && t.life.Err() != nil {
		_ = tap.Close()
		tap = nil
	}
	old := t.tap
	if t.tap = tap; tap == nil {
		t.daemon.keeper.Drop(t.launch)
	} else {
		t.daemon.keeper.Hold(t.launch, tap)
		go t.read(tap)
	}
	t.mu.Unlock()
	if old != nil {
		_ = old.Close()
	}
}

func (t *tracker) read(tap *os.File) {
	if err := pane.ReadTap(tap, t.hear); errors.Is(err, io.EOF) && async.Sleep(t.life, 50*time.Millisecond) {
		t.retap()
	}
}

// retap replaces a tap that has ended. If the terminal went with it, so must the process: nobody
// could ever see or reach it again.
func (t *tracker) retap() {
	async.Retry(t.life, "tap a terminal", func() error {
		if !t.process.Alive() {
			return nil
		}
		berth := t.daemon.dock.Expect(t.launch)
		defer berth.Close()
		if err := t.daemon.tmux.Tap(t.life, t.launch); errors.Is(err, tmux.ErrGone) {
			return t.daemon.endTree(t.launch, t.process)
		} else if err != nil {
			return err
		}
		tap, err := berth.Tap(t.life)
		if err == nil {
			t.setTap(tap)
			t.missed()
		}
		return err
	})
}

// replaceKeepers connects to the next keeper whenever one ends.
func (d *daemon) replaceKeepers() {
	for {
		d.keeper.Wait()
		// With no tmux there is nothing to keep, and the next launch starts both.
		for m := range d.ledger.States(d.life) {
			if async.Sleep(d.life, 100*time.Millisecond); d.tmux.Process().Alive() && len(m.Sessions) > 0 {
				break
			}
		}
		if d.life.Err() != nil {
			return
		}
		if err := d.tmux.Start(d.life); err != nil {
			continue
		}
		kept, err := d.keeper.Connect(d.life)
		for _, k := range kept {
			_ = k.Tap.Close()
		}
		slog.Info("replaced the keeper", "error", err)
	}
}
