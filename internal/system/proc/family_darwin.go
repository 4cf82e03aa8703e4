package proc

import "golang.org/x/sys/unix"

// groupsOf gives a process's group, and the foreground group of its terminal.
func groupsOf(pid int) (group, foreground int) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0, 0
	}
	return int(info.Eproc.Pgid), int(info.Eproc.Tpgid)
}
