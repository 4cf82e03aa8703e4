package console

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// EndTimeout is how long a program has to give the terminal back, before it is killed.
const EndTimeout = time.Second

// reset turns off what tmux turns on. It enters the other screen before it leaves that, so that the
// cursor stays where it is if the program had left already.
const reset = "\x1b[?1049h\x1b[r\x1b[m\x1b[?1049l" +
	"\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l" + // the mouse
	"\x1b[?1l\x1b>\x1b[>4m" + // the keys
	ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste + ansi.SetModeAutoWrap + ansi.ShowCursor

var errSuspending = errors.New("the process is being suspended")

// Run runs a program that takes over the terminal, and gives that back however the program ends.
// The program is ended with the context. It is also ended while this process is suspended, and
// then started again, so it must be one that only shows things, such as a tmux client.
func Run(ctx context.Context, program func() *exec.Cmd) error {
	for {
		if err := AwaitForeground(ctx); err != nil {
			return err
		}
		if err := runOnce(ctx, program()); !errors.Is(err, errSuspending) {
			return err
		}
		if err := Suspend(ctx); err != nil {
			return err
		}
	}
}

func runOnce(ctx context.Context, cmd *exec.Cmd) error {
	stops := make(chan os.Signal, 1)
	NotifyStop(stops)
	defer signal.Stop(stops)
	modes, exited, err := start(cmd)
	if err != nil {
		return err
	}
	select {
	case err = <-exited:
	case <-stops:
		err = errSuspending
		end(cmd.Process, exited)
	case <-ctx.Done():
		err = context.Cause(ctx)
		end(cmd.Process, exited)
	}
	if err != nil {
		restore(modes)
	}
	return err
}

// start returns the terminal's modes from before the program, and a channel for its end.
func start(cmd *exec.Cmd) (*term.State, <-chan error, error) {
	modes, err := term.GetState(os.Stdin.Fd())
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return modes, exited, nil
}

// restore clears up after a program that did not end in good order.
func restore(modes *term.State) {
	if !InBackground() {
		// These fail only if the terminal is gone.
		_ = term.Restore(os.Stdin.Fd(), modes)
		_, _ = os.Stdout.WriteString(reset)
	}
}

func end(process *os.Process, exited <-chan error) {
	_ = process.Signal(syscall.SIGTERM)
	_ = process.Signal(syscall.SIGCONT)
	defer time.AfterFunc(EndTimeout, func() { _ = process.Kill() }).Stop()
	<-exited
}
