// Package console is the person's own terminal: what it can show, and how it is given back after a signal.
package console

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Ended is the cause of a context that a signal has ended.
type Ended struct{ Signal syscall.Signal }

func (e Ended) Error() string { return "ended by a signal: " + e.Signal.String() }

// endingSignals are all that can be caught, and would end a Go program. It ignores the others.
// A fault of the program's own is still a panic.
func endingSignals() (signals []os.Signal) {
	for _, name := range []string{"HUP", "INT", "QUIT", "TERM", "ABRT", "ILL", "TRAP", "BUS", "FPE", "SEGV", "SYS", "STKFLT", "EMT"} {
		if s := unix.SignalNum("SIG" + name); s != 0 {
			signals = append(signals, s)
		}
	}
	return signals
}

// UntilSignal returns a context that ends in place of the process. Signals are caught until stop is called.
func UntilSignal(parent context.Context) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, endingSignals()...)
	go func() {
		for ctx.Err() == nil {
			select {
			case s := <-caught:
				if forEditor := editors.Load() > 0 && (s == syscall.SIGINT || s == syscall.SIGQUIT); !forEditor {
					cancel(Ended{s.(syscall.Signal)})
				}
			case <-ctx.Done():
			}
		}
	}()
	return ctx, func() {
		signal.Stop(caught)
		cancel(nil)
	}
}

// NotifyStop has the signals that would suspend the process sent to a channel, as signal.Notify does.
func NotifyStop(c chan<- os.Signal) {
	signal.Notify(c, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU)
}

// InBackground reports whether the shell has given the terminal to another job.
func InBackground() bool {
	group, err := unix.IoctlGetInt(syscall.Stdin, unix.TIOCGPGRP)
	return err == nil && group != 0 && group != syscall.Getpgrp()
}

// killGrace is how long a process that is continued in the background waits for a signal to end.
// A shell's kill sends the two together.
const killGrace = 100 * time.Millisecond

// Suspend stops the process until it is continued in the foreground, or the context ends.
func Suspend(ctx context.Context) error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	for ctx.Err() == nil {
		if err := syscall.Kill(os.Getpid(), syscall.SIGSTOP); err != nil {
			return err
		}
		<-continued
		if !InBackground() {
			return nil
		}
		select {
		case <-ctx.Done():
		case <-time.After(killGrace):
		}
	}
	return context.Cause(ctx)
}

// AwaitForeground suspends a process that is in the background, where it must leave the terminal alone.
func AwaitForeground(ctx context.Context) error {
	if InBackground() {
		return Suspend(ctx)
	}
	return nil
}
