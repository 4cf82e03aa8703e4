// Package proc watches and ends processes, and never mistakes one for another with the same id.
package proc

import (
	"context"
	"syscall"
	"time"
)

// Process is one process for good, across reuse of its id and across reboots.
type Process struct {
	PID   int
	Birth string
}

// entry is a row of the system's table of processes.
type entry struct {
	Process
	parent    int
	session   int
	zombie    bool
	suspended bool
	// status is a zombie's, where the system tells it.
	status *syscall.WaitStatus
}

// Find returns the process that has this id now. It may have ended and await its parent.
func Find(pid int) (Process, error) {
	e, err := lookUp(pid)
	return e.Process, err
}

func (p Process) entry() (entry, bool) {
	e, err := lookUp(p.PID)
	return e, err == nil && e.Birth == p.Birth
}

// Alive reports whether the process has not ended. A suspended one is alive.
func (p Process) Alive() bool {
	e, found := p.entry()
	return found && !e.zombie
}

// Suspended reports whether a signal has stopped the process.
func (p Process) Suspended() bool {
	e, found := p.entry()
	return found && e.suspended
}

// Status is how the process ended, if its parent has not yet collected that and the system tells.
func (p Process) Status() (syscall.WaitStatus, bool) {
	if e, found := p.entry(); found && e.status != nil {
		return *e.status, true
	}
	return 0, false
}

// Signal does nothing if the process has ended.
func (p Process) Signal(signal syscall.Signal) {
	if p.Alive() {
		_ = syscall.Kill(p.PID, signal)
	}
}

// pollInterval is for kernels and sandboxes that cannot report an exit.
const pollInterval = 200 * time.Millisecond

// Wait returns nil once the process has ended, whoever its parent is.
func (p Process) Wait(ctx context.Context) error {
	if exit, err := openExit(p.PID); err == nil {
		defer exit.Close()
		defer context.AfterFunc(ctx, func() { _ = exit.Close() })()
		if raw, err := exit.SyscallConn(); err == nil {
			_ = raw.Read(func(uintptr) bool { return !p.Alive() })
		}
	}
	for p.Alive() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return nil
}
