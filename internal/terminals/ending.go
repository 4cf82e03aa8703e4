package terminals

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
	"director/internal/usage"
)

const (
	// statusTries ends the wait for a status that tmux 3.2 never gives: that of a killed process.
	statusTries = 20
	// findTimeout keeps a tmux that does not answer from hiding an end whose status is known.
	findTimeout = time.Second
	// shutdownSpread is how far apart a shutdown's signals may reach the fleet's processes.
	shutdownSpread = 150 * time.Millisecond
)

var vanished = fleet.Ending{Detail: "vanished with its terminal", Lost: true}

// awaitEnd records the end of the program, and then retires the tracker. It watches the process
// itself, as tmux can miss its end.
func (t *tracker) awaitEnd(ctx context.Context) {
	if t.process.Wait(ctx) == nil && t.recordEnd(ctx) && t.archiveScreen(ctx) {
		t.retire()
	}
}

// recordEnd reports false if it has left the end for the next daemon.
func (t *tracker) recordEnd(ctx context.Context) bool {
	var ending fleet.Ending
	if !async.Retry(ctx, "learn an exit status", func() (err error) {
		ending, err = t.ending(ctx)
		return err
	}) {
		return false
	}
	t.typist.CloseQueue(ctx)
	if s := t.launch.Session(); s != nil && !s.Stopping {
		if t.lostWithTerminal(ctx, ending) {
			ending = vanished
		}
		// This may be a shutdown, which only the next daemon can tell.
		if t.Stopping.Err() != nil {
			return false
		}
	}
	t.Meters.CatchUp(usage.Timeout, t.launch.SessionID)
	ending.LastWords = lastWords(ctx, t.launch, t.terminal)
	if ctx.Err() != nil {
		return false
	}
	t.launch.Record(func(f *fleet.Fleet) { f.End(t.launch.SessionID, ending, time.Now()) })
	slog.Info("ended", "session", t.launch.SessionID, "launch", t.launch.ID, "how", ending.Detail)
	return true
}

// lostWithTerminal sees whether a failure came of the terminal's end. A program may take a hang-up
// with any status, and when the machine goes down it may get its signal before tmux does.
func (t *tracker) lostWithTerminal(ctx context.Context, ending fleet.Ending) (lost bool) {
	if ending.Code == nil || *ending.Code == 0 {
		return false
	}
	if signal := syscall.Signal(*ending.Code - 128); signal == syscall.SIGHUP || signal == syscall.SIGTERM {
		async.Sleep(t.Stopping, shutdownSpread)
	}
	ctx, cancel := context.WithTimeout(ctx, findTimeout)
	defer cancel()
	async.Retry(ctx, "find a terminal", func() error {
		_, err := t.terminal.Pane(ctx)
		lost = errors.Is(err, tmux.ErrGone)
		if lost {
			return nil
		}
		return err
	})
	return lost || !t.terminal.Server().Alive()
}

// ending finds out how a process that is gone has ended.
func (t *tracker) ending(ctx context.Context) (fleet.Ending, error) {
	for try := range statusTries {
		if status, known := t.process.Status(); known {
			return endingOf(status), nil
		}
		pane, err := t.terminal.Pane(ctx)
		switch {
		case errors.Is(err, tmux.ErrGone):
			return vanished, nil
		case err != nil:
			return fleet.Ending{}, err
		case pane.Code != nil:
			return exited(*pane.Code), nil
		case pane.Signal != 0:
			return killed(pane.Signal), nil
		}
		t.terminal.Reap()
		async.Sleep(ctx, time.Duration(try)*time.Millisecond)
	}
	return fleet.Ending{Detail: "killed"}, nil
}

func endingOf(status syscall.WaitStatus) fleet.Ending {
	if status.Signaled() {
		return killed(status.Signal())
	}
	return exited(status.ExitStatus())
}

func exited(code int) fleet.Ending {
	return fleet.Ending{Code: &code, Detail: fmt.Sprintf("exit status %d", code)}
}

// killed has the status that a shell would report.
func killed(signal syscall.Signal) fleet.Ending {
	code := 128 + int(signal)
	return fleet.Ending{Code: &code, Detail: "killed by " + unix.SignalName(signal)}
}
