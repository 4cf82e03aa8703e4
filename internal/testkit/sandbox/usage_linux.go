package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// CPU is the processor time that the processes have used, all threads counted. Here and below, a
// process that has ended counts for nothing.
func (f *Fleet) CPU(pids ...int) (total time.Duration) {
	for _, pid := range pids {
		var used unix.Timespec
		// This is clock_getcpuclockid(3).
		_ = unix.ClockGettime(^int32(pid)<<3|2, &used)
		total += time.Duration(used.Nano())
	}
	return total
}

// Megabytes sums a field of the processes' memory, such as Rss or Pss.
func (f *Fleet) Megabytes(field string, pids ...int) (total float64) {
	for _, pid := range pids {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		_, rest, _ := strings.Cut(string(rollup), "\n"+field+":")
		var kibibytes float64
		_, _ = fmt.Sscan(rest, &kibibytes)
		total += kibibytes * 1024 / 1e6
	}
	return total
}

// Descriptors counts a process's open files.
func (f *Fleet) Descriptors(pid int) int {
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	f.must(err)
	return len(open)
}

// Children lists a process's children.
func (f *Fleet) Children(parent int) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, path := range lists {
		list, _ := os.ReadFile(path)
		for child := range strings.FieldsSeq(string(list)) {
			pid, err := strconv.Atoi(child)
			f.must(err)
			pids = append(pids, pid)
		}
	}
	return pids
}

// OpenTerminal opens a process's terminal, for the test to print there.
func OpenTerminal(pid int) (*os.File, error) {
	return os.OpenFile(fmt.Sprintf("/proc/%d/fd/0", pid), os.O_WRONLY|unix.O_NOCTTY, 0)
}
