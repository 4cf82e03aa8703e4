package pane

import "golang.org/x/sys/unix"

func receive(fd uintptr, buffer []byte, flags int) (int, error) {
	n, _, err := unix.Recvfrom(int(fd), buffer, flags|unix.MSG_DONTWAIT)
	return n, err
}
