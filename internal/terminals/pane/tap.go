package pane

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// buffers are borrowed only while there is output, so that an idle session costs none.
var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// ErrDeclined means that the handler has left some output in the tap.
var ErrDeclined = errors.New("the output was left for another reader")

// ReadTap hands a terminal's output to handle until the tap ends, is closed or passes its deadline.
//
// Output leaves the tap only after handle has returned true. If this process is killed meanwhile,
// the next reader gets it.
func ReadTap(tap *os.File, handle func(output []byte) bool) error {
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
			case !handle(buffer[:n]):
				ended = ErrDeclined
			default:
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

// HasOutput reports whether a tap has output that no reader has dealt with yet.
func HasOutput(tap *os.File) bool {
	conn, err := tap.SyscallConn()
	return err == nil && peek(conn) == nil
}

// PeerHasClosed reports, without waiting, whether the other end of a silent connection has gone.
func PeerHasClosed(conn syscall.RawConn) bool { return !errors.Is(peek(conn), unix.EAGAIN) }

// peek returns nil if a byte waits to be read, and EAGAIN if one may still come.
func peek(conn syscall.RawConn) error {
	var n int
	var err error
	if closed := conn.Control(func(fd uintptr) { n, err = receive(fd, make([]byte, 1), unix.MSG_PEEK) }); closed != nil {
		return closed
	} else if n == 0 && err == nil {
		return io.EOF
	}
	return err
}
