package console

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"time"
)

// editors counts the programs for which ctrl+c and ctrl+\ are meant. The terminal signals this process too.
var editors atomic.Int32

// RunEditor is Run for a program that holds the person's work. It is suspended and continued
// with this process, and a key that interrupts it does not end this process.
func RunEditor(ctx context.Context, cmd *exec.Cmd) error {
	editors.Add(1)
	// The program can end of a signal before this process has handled its own.
	defer func() { time.AfterFunc(EndTimeout, func() { editors.Add(-1) }) }()
	stops := make(chan os.Signal, 1)
	NotifyStop(stops)
	defer signal.Stop(stops)
	modes, exited, err := start(cmd)
	if err != nil {
		return err
	}
	for {
		select {
		case <-stops:
			_ = Suspend(ctx) // It fails when the context ends.
			continue
		case err = <-exited:
		case <-ctx.Done():
			err = context.Cause(ctx)
			end(cmd.Process, exited)
		}
		if err != nil {
			restore(modes)
		}
		return err
	}
}
