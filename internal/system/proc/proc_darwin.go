package proc

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// From <sys/proc.h>.
const (
	stoppedState = 4
	zombieState  = 5
	exitingFlag  = 0x2000
)

func lookUp(pid int) (entry, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}, err
	}
	return entryOf(info), nil
}

func entryOf(info *unix.KinfoProc) entry {
	pid := int(info.Proc.P_pid)
	session, _ := unix.Getsid(pid)
	return entry{
		Process:   Process{PID: pid, Birth: fmt.Sprintf("%d.%06d", info.Proc.P_starttime.Sec, info.Proc.P_starttime.Usec)},
		parent:    int(info.Eproc.Ppid),
		session:   session,
		suspended: info.Proc.P_stat == stoppedState,
		zombie:    info.Proc.P_stat == zombieState || info.Proc.P_flag&exitingFlag != 0,
	}
}

func list() ([]entry, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Geteuid())
	table := make([]entry, len(infos))
	for i := range infos {
		table[i] = entryOf(&infos[i])
	}
	return table, err
}

// environment has the arguments before the variables, as the system keeps the two together.
func environment(pid int) []string {
	block, _ := unix.SysctlRaw("kern.procargs2", pid)
	return strings.Split(string(block), "\x00")
}
