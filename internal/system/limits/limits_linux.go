package limits

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	noTerminalLeft   = syscall.ENOSPC
	terminalsSetting = "kernel.pty.max"
	watchersLimit    = "watchers (fs.inotify.max_user_instances)"
)

// checkProcesses counts threads, as Linux does.
func checkProcesses() error {
	var limit unix.Rlimit
	tooMany := func(threads int) bool { return uint64(threads+spareProcesses) > limit.Cur }
	// Root is exempt. The count for the whole system is quick, and rules most cases out.
	if unix.Getrlimit(unix.RLIMIT_NPROC, &limit) == nil && os.Getuid() != 0 && tooMany(systemThreads()) && tooMany(userThreads()) {
		return fmt.Errorf("the limit of %d processes and threads (ulimit -u) is nearly reached: stop a session, or raise it and run `director daemon stop`", limit.Cur)
	}
	for _, group := range controlGroups() {
		file := filepath.Join(group, "pids.max")
		if most := numberIn(file); most > 0 && numberIn(filepath.Join(group, "pids.current"))+spareProcesses > most {
			return fmt.Errorf("the limit of %d processes and threads (%s, systemd's TasksMax) is nearly reached: stop a session, or raise it", most, file)
		}
	}
	return nil
}

func systemThreads() int {
	load, _ := os.ReadFile("/proc/loadavg")
	_, rest, _ := strings.Cut(string(load), "/")
	var threads int
	_, _ = fmt.Sscan(rest, &threads)
	return threads
}

func userThreads() (threads int) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		// Like any folder, this one has two links, and one more for each folder in it.
		var tasks unix.Stat_t
		if unix.Stat(folder+"/task", &tasks) == nil && int(tasks.Uid) == os.Getuid() {
			threads += int(tasks.Nlink) - 2
		}
	}
	return threads
}

// controlGroups lists the folders of this process's control group and of those above it.
func controlGroups() (folders []string) {
	memberships, _ := os.ReadFile("/proc/self/cgroup")
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 || fields[1] != "" && fields[1] != "pids" {
			continue
		}
		root := filepath.Join("/sys/fs/cgroup", fields[1])
		for folder := filepath.Join(root, fields[2]); strings.HasPrefix(folder, root); folder = filepath.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// numberIn is 0 for a file that is missing, or that says "max".
func numberIn(path string) int {
	text, _ := os.ReadFile(path)
	number, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return number
}
