package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

const (
	// keptHistory and keptBytes bound what an ended session leaves in the store.
	keptHistory = 2000
	keptBytes   = 256 << 10
	// statusTries ends the wait for a status that tmux 3.2 never gives: that of a killed process.
	statusTries = 20
	// terminalPatience keeps a tmux that does not answer from hiding an end whose status is known.
	terminalPatience = time.Second
	// shutdownSpread is how far apart a shutdown's signals may reach the fleet's processes.
	shutdownSpread = 150 * time.Millisecond
)

var vanished = fleet.Ending{Detail: "vanished with its terminal", Lost: true}

// awaitEnd watches the process itself, as tmux can miss its end.
func (t *tracker) awaitEnd() {
	if t.process.Wait(t.life) != nil {
		return
	}
	t.closeQueue()
	var ending fleet.Ending
	if !async.Retry(t.life, "learn an exit status", func() (err error) {
		ending, err = t.ending()
		return err
	}) {
		return
	}
	if s := t.daemon.ledger.Now().Sessions[t.session]; s != nil && !s.Stopping {
		if t.lostWithTerminal(ending) {
			ending = vanished
		}
		// This may be a shutdown, which only the next daemon can tell.
		if t.daemon.life.Err() != nil {
			return
		}
	}
	if ending.LastWords = t.lastWords(); t.life.Err() != nil {
		return
	}
	t.daemon.ledger.Record(t.current(func(f *fleet.Fleet) { f.End(t.session, ending, time.Now()) }))
	slog.Info("ended", "session", t.session, "launch", t.launch, "how", ending.Detail)
	t.bury()
}

// lostWithTerminal sees whether a failure came of the terminal's end. A program may take a hang-up
// with any status, and when the machine goes down it may get its signal before tmux does.
func (t *tracker) lostWithTerminal(ending fleet.Ending) (lost bool) {
	if ending.Code == nil || *ending.Code == 0 {
		return false
	}
	if signal := syscall.Signal(*ending.Code - 128); signal == syscall.SIGHUP || signal == syscall.SIGTERM {
		async.Sleep(t.daemon.life, shutdownSpread)
	}
	ctx, cancel := context.WithTimeout(t.life, terminalPatience)
	defer cancel()
	async.Retry(ctx, "find a terminal", func() error {
		_, err := t.daemon.tmux.Pane(ctx, t.launch)
		if lost = errors.Is(err, tmux.ErrGone); lost {
			return nil
		}
		return err
	})
	return lost || !t.daemon.tmux.Process().Alive()
}

// ending finds out how a process that is gone has ended.
func (t *tracker) ending() (fleet.Ending, error) {
	for try := range statusTries {
		if status, known := t.process.Status(); known {
			return endingOf(status), nil
		}
		pane, err := t.daemon.tmux.Pane(t.life, t.launch)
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
		t.daemon.tmux.Reap()
		async.Sleep(t.life, time.Duration(try)*time.Millisecond)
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

// bury moves an ended session's last screen into the store, and only then closes its terminal.
func (t *tracker) bury() {
	defer t.retire()
	async.Retry(t.life, "keep a last screen", func() error {
		lines, err := t.lastScreen()
		if errors.Is(err, tmux.ErrGone) {
			return nil
		} else if err != nil {
			return err
		}
		if s := t.daemon.ledger.Now().Sessions[t.session]; s != nil && s.Process.Launch == t.launch {
			if err := t.daemon.ledger.SaveScreen(t.session, strings.Join(lines, "\n")); err != nil {
				return err
			}
		}
		return t.daemon.tmux.Kill(t.life, t.launch)
	})
}

func (t *tracker) lastScreen() ([]string, error) {
	for try := 0; ; try++ {
		pane, captured, err := t.daemon.tmux.Capture(t.life, t.launch, keptHistory)
		if err != nil {
			return nil, err
		}
		// Until the pane is dead, tmux may not have read the last of the output.
		if !pane.Dead && try < statusTries {
			t.daemon.tmux.Reap()
			async.Sleep(t.life, time.Duration(try)*time.Millisecond)
			continue
		}
		lines, size := shown(pane, captured), 0
		for i, line := range slices.Backward(lines) {
			if size += len(line); size > keptBytes {
				return lines[i+1:], nil
			}
		}
		return lines, nil
	}
}

// shown is what the program left on its screen, without the line that tmux 3.2 adds to a dead pane.
func shown(pane tmux.Pane, captured []string) []string {
	if last := len(captured) - 1; pane.Dead && last >= 0 && strings.HasPrefix(text.Plain(captured[last]), "Pane is dead") {
		captured = captured[:last]
	}
	return text.Screen(captured)
}
