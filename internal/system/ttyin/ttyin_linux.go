package ttyin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/sys/unix"
)

// MaxLine is the longest line that the kernel collects.
const MaxLine = 4095

const getMode = unix.TCGETS

// unread polls, which unlike counting includes what the kernel has yet to move to the queue.
func unread(fd int) bool {
	polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	_, _ = unix.Poll(polled, 0)
	return polled[0].Revents&unix.POLLIN != 0
}

// Awaited reports whether a process waits for input from the terminal. Those that could be doing
// so through epoll, as Node.js does, are asked for only if need be.
func (d Device) Awaited(candidates func() []int) (awaited bool) {
	d.with(func(fd int) {
		// A reader holds a lock while it waits, which even a read of nothing needs.
		_, err := unix.Read(fd, nil)
		awaited = errors.Is(err, unix.EAGAIN)
	})
	return awaited || slices.ContainsFunc(candidates(), d.inEpollOf)
}

var epollEntry = regexp.MustCompile(`(?m)^tfd: +(\d+) +events: +[0-9a-f]*[13579bdf] `)

func (d Device) inEpollOf(pid int) bool {
	infos, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", pid))
	for _, path := range infos {
		info, _ := os.ReadFile(path)
		for _, entry := range epollEntry.FindAllSubmatch(info, -1) {
			if target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%s", pid, entry[1])); target == string(d) {
				return true
			}
		}
	}
	return false
}
