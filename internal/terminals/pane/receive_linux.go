package pane

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// receive never blocks, so it does not tell the scheduler. That would wake the runtime's monitor
// thread for each piece of output, which costs more than all else that is done with it.
func receive(fd uintptr, buffer []byte, flags uintptr) (int, error) {
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, fd, uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), flags|unix.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
