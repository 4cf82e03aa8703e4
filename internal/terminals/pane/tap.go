package pane

import (
	"errors"
	"io"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// buffers are borrowed only while there is output, so that an idle session costs none.
var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// ReadTap hands a terminal's output to digest until the tap ends, is closed or passes its deadline.
//
// Output leaves the tap only after digest has returned. If this process is killed meanwhile, the
// next reader gets it.
func ReadTap(tap *os.File, digest func(output []byte)) error {
	raw, err := tap.SyscallConn()
	if err != nil {
		return err
	}
	for ended := error(nil); ; {
		err := raw.Read(func(fd uintptr) bool {
			buffer := buffers.Get().(*[32 << 10]byte)
			defer buffers.Put(buffer)
			n, err := receive(fd, buffer[:], unix.MSG_PEEK)
			switch {
			case errors.Is(err, unix.EAGAIN):
				return false
			case errors.Is(err, unix.EINTR):
			case err != nil || n == 0:
				ended = io.EOF
			default:
				digest(buffer[:n])
				_, _ = receive(fd, buffer[:n], 0)
			}
			return true
		})
		if err != nil {
			return err
		} else if ended != nil {
			return ended
		}
	}
}
