package home

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

var errClaimed = errors.New("this fleet's daemon is already running")

func (h Home) daemonLock() string { return filepath.Join(h.State, "daemon.lock") }

// Claim makes this process the fleet's one daemon, until the file is closed or the process ends.
func (h Home) Claim() (*os.File, error) {
	file, err := os.OpenFile(h.daemonLock(), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}); err != nil {
		_ = file.Close()
		if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
			return nil, errClaimed
		}
		return nil, err
	}
	return file, nil
}

// DaemonPID is the process that holds the claim, or 0. It comes from the kernel, and so is never
// stale. The daemon must not ask: closing the file would drop its claim.
func (h Home) DaemonPID() int {
	file, err := os.Open(h.daemonLock())
	if err != nil {
		return 0
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_RDLCK}
	if unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) != nil || lock.Type == unix.F_UNLCK {
		return 0
	}
	return max(int(lock.Pid), 0)
}
