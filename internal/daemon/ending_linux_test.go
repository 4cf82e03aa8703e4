package daemon_test

import (
	"fmt"
	"syscall"
	"testing"

	"director/fleet"
)

// Only Linux tells a status that tmux has not collected.
func TestACrashIsNoticedWhileTmuxIsSuspended(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	p.Become(fleet.Working)
	f.Process(p.TmuxPID).Signal(syscall.SIGSTOP)
	p.Do("exit 3")
	f.Run("session", "wait", "p", "--timeout", "1m")
	s := f.Session("p")
	equal(t, fmt.Sprint(s.State, ", ", s.Detail, ", ", s.Lost), "crashed, exit status 3, false")
}
