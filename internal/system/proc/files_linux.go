package proc

import (
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

func (p Process) path(name string) string { return "/proc/" + strconv.Itoa(p.PID) + "/" + name }

// Dir is the process's working folder, or empty if that is not ours to know.
func (p Process) Dir() string {
	dir, _ := os.Readlink(p.path("cwd"))
	return dir
}

// OpenFiles are the paths of the files that the process has open.
func (p Process) OpenFiles() (paths []string) {
	links, _ := filepath.Glob(p.path("fd/*"))
	for _, link := range links {
		if path, err := os.Readlink(link); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// tick is the unit of times in /proc, on every architecture that Go has.
const tick = 10 * time.Millisecond

// Started is when the process did, to within a tick.
func (p Process) Started() time.Time {
	var up unix.Timespec
	fields, err := statFields(p.PID)
	if err != nil || unix.ClockGettime(unix.CLOCK_BOOTTIME, &up) != nil {
		return time.Time{}
	}
	ticks, _ := strconv.ParseInt(fields[startField], 10, 64)
	return time.Now().Add(time.Duration(ticks)*tick - time.Duration(up.Nano()))
}
