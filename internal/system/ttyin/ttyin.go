// Package ttyin looks at the input side of another program's terminal: how it is read, and what waits there.
package ttyin

import (
	"golang.org/x/sys/unix"
)

// Device is the path of a terminal, such as /dev/pts/4.
type Device string

// Mode is how a terminal treats what is typed.
type Mode struct {
	// ByLines means that the kernel collects a line, and cuts one that is longer than MaxLine.
	ByLines bool
	Echo    bool
	// PassOn is the key that hands the program a line that has not ended.
	PassOn byte
}

// with opens the terminal for a moment. Keeping it open would keep it from hanging up.
func (d Device) with(use func(fd int)) {
	if fd, err := unix.Open(string(d), unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		defer unix.Close(fd)
		use(fd)
	}
}

// Mode is the zero value for a terminal that is gone.
func (d Device) Mode() (m Mode) {
	d.with(func(fd int) {
		if t, err := unix.IoctlGetTermios(fd, getMode); err == nil {
			m = Mode{ByLines: t.Lflag&unix.ICANON != 0, Echo: t.Lflag&unix.ECHO != 0, PassOn: t.Cc[unix.VEOF]}
		}
	})
	return m
}

// Unread reports whether input waits that the program could read.
func (d Device) Unread() (waits bool) {
	d.with(func(fd int) { waits = unread(fd) })
	return waits
}

// TakeBack removes the input that the program has not read, and returns how many bytes that was.
func (d Device) TakeBack() (taken int) {
	d.with(func(fd int) {
		for buffer := make([]byte, 4096); ; {
			n, _ := unix.Read(fd, buffer)
			if n <= 0 {
				return
			}
			taken += n
		}
	})
	return taken
}
