package ttyin

import "golang.org/x/sys/unix"

// MaxLine is the longest line that the kernel collects.
const MaxLine = 1023

const (
	getMode = unix.TIOCGETA
	// countUnread is FIONREAD, from <sys/filio.h>.
	countUnread = 0x4004667f
)

func unread(fd int) bool {
	n, _ := unix.IoctlGetInt(fd, countUnread)
	return n > 0
}

// Awaited is always true, since macOS does not tell.
func (Device) Awaited(func() []int) bool { return true }
