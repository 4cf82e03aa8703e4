package sandbox

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// CPU is the processor time that the processes have used, all threads counted.
func (f *Fleet) CPU(pids ...int) (total time.Duration) {
	for _, pid := range pids {
		var used unix.Timespec
		// This is clock_getcpuclockid(3).
		f.must(unix.ClockGettime(^int32(pid)<<3|2, &used))
		total += time.Duration(used.Nano())
	}
	return total
}

// Megabytes sums a field of the processes' memory, such as Rss or Pss.
func (f *Fleet) Megabytes(field string, pids ...int) (total float64) {
	for _, pid := range pids {
		rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		f.must(err)
		_, rest, _ := strings.Cut(string(rollup), "\n"+field+":")
		var kibibytes float64
		_, err = fmt.Sscan(rest, &kibibytes)
		f.must(err)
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
