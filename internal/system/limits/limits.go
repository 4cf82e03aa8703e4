// Package limits knows what a session takes from the system, and names the limit that stands in its way.
//
// Descriptors and processes are checked before they run out. A daemon that has none left could not
// even stop a session, and Go ends a program that cannot start a thread.
package limits

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
)

const (
	// A session has a tap and a handle on its process, and at times a call to tmux and a letterbox.
	descriptorsPerSession = 4
	spareDescriptors      = 64
	// spareProcesses is for the launch itself, and for the threads of the daemon and of commands.
	spareProcesses = 64
)

// CheckRoom refuses one more session beside the given number if that would reach a limit.
func CheckRoom(sessions int) error {
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) == nil && uint64((sessions+1)*descriptorsPerSession+spareDescriptors) > files.Cur {
		return fmt.Errorf("the daemon's limit of %d open files (ulimit -Hn) has room for no more than %d sessions: stop one, or raise it and run `director daemon stop`", files.Cur, sessions)
	}
	return checkProcesses()
}

// NameForTerminal adds the limit's name to the error of a terminal that could not be opened. tmux
// gives only the system's words for it.
func NameForTerminal(err error) error {
	said := func(errno syscall.Errno) bool { return strings.Contains(strings.ToLower(err.Error()), errno.Error()) }
	switch {
	case said(syscall.EAGAIN):
		return fmt.Errorf("the limit on processes (ulimit -u) is reached, so stop a session or raise it: %w", err)
	case said(syscall.ENFILE), said(syscall.EMFILE):
		return fmt.Errorf("the limit on open files (ulimit -n) is reached, so stop a session or raise it: %w", err)
	case said(noTerminalLeft) && strings.Contains(err.Error(), "fork failed"):
		return fmt.Errorf("the limit on terminals (%s) is reached, so stop a session or raise it: %w", terminalsSetting, err)
	}
	return err
}

// NameForWatch names the limit that kept a file from being watched, or returns nil if it was no limit.
func NameForWatch(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return errors.New("the limit on watched folders (fs.inotify.max_user_watches) is reached: raise it with sysctl")
	case errors.Is(err, syscall.EMFILE):
		return fmt.Errorf("the limit on %s is reached: raise it", watchersLimit)
	}
	return nil
}
