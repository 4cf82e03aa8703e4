package proc

import (
	"os/exec"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// files asks lsof, since the system tells this only through a C library.
func (p Process) files(which string) (paths []string) {
	printed, _ := exec.Command("/usr/sbin/lsof", "-a", "-n", "-P", "-p", strconv.Itoa(p.PID), "-d", which, "-Fn").Output()
	for line := range strings.SplitSeq(string(printed), "\n") {
		if path, found := strings.CutPrefix(line, "n"); found {
			paths = append(paths, path)
		}
	}
	return paths
}

// Dir is the process's working folder, or empty if that is not ours to know.
func (p Process) Dir() string { return strings.Join(p.files("cwd"), "") }

// OpenFiles are the paths of the files that the process has open.
func (p Process) OpenFiles() []string { return p.files("0-9999") }

// Started is when the process did.
func (p Process) Started() time.Time {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", p.PID)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(info.Proc.P_starttime.Unix())
}
