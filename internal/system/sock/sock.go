// Package sock is unix sockets that only their owner can use, and that can carry open files.
package sock

import (
	"net"
	"os"
)

// Listener accepts connections from this user alone.
type Listener struct{ *net.UnixListener }

// Listen replaces whatever is at the path. The caller must know that nobody else serves it.
func Listen(path string) (Listener, error) {
	_ = os.Remove(path)
	l, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return Listener{}, err
	}
	// By the time that this one closes, the path may be its successor's.
	l.SetUnlinkOnClose(false)
	return Listener{l}, os.Chmod(path, 0o600)
}

// Accept is Next, as net.Listener wants it.
func (l Listener) Accept() (net.Conn, error) { return l.Next() }

// Next waits for a connection from this user.
func (l Listener) Next() (*net.UnixConn, error) {
	for {
		conn, err := l.AcceptUnix()
		if err != nil || ownUser(conn) {
			return conn, err
		}
		_ = conn.Close()
	}
}

// Dial connects to a socket that this user serves.
func Dial(path string) (*net.UnixConn, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
	if err == nil && !ownUser(conn) {
		_ = conn.Close()
		return nil, &os.PathError{Op: "connect to another user's socket", Path: path, Err: os.ErrPermission}
	}
	return conn, err
}

func ownUser(conn *net.UnixConn) bool {
	raw, err := conn.SyscallConn()
	own := false
	return err == nil && raw.Control(func(fd uintptr) {
		uid, err := peerUID(int(fd))
		own = err == nil && uid == os.Geteuid()
	}) == nil && own
}

// PeerPID is the process at the other end, or 0.
func PeerPID(conn *net.UnixConn) (pid int) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { pid = peerPID(int(fd)) })
	}
	return pid
}
