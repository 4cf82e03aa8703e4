package proc

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// groupsOf gives a process's group, and the foreground group of its terminal.
func groupsOf(pid int) (group, foreground int) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0, 0
	}
	return int(info.Eproc.Pgid), int(info.Eproc.Tpgid)
}

// arguments follow their count and the program's path.
func arguments(pid int) []string {
	const countSize = 4
	block, _ := unix.SysctlRaw("kern.procargs2", pid)
	if len(block) <= countSize {
		return nil
	}
	words := strings.FieldsFunc(string(block[countSize:]), func(r rune) bool { return r == 0 })
	return words[min(1, len(words)):min(1+int(binary.NativeEndian.Uint32(block)), len(words))]
}
