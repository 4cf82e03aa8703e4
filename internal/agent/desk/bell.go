package desk

import (
	"errors"
	"io"
	"os"
	"syscall"
)

// bellName is a named pipe. Waiting on one costs nothing, and whoever rings can tell whether anybody waits.
const bellName = "bell"

func (d Desk) openBell() (*os.File, error) {
	return os.OpenFile(d.Path(bellName), os.O_WRONLY|syscall.O_NONBLOCK, 0)
}

// Ring hands a short message to whoever waits at the desk, and reports whether anybody did.
func (d Desk) Ring(message string) bool {
	bell, err := d.openBell()
	if err != nil {
		return false
	}
	_, err = bell.WriteString(message)
	return errors.Join(err, bell.Close()) == nil
}

// Await blocks until the desk is rung. It returns no message if a later caller has taken its place,
// or the desk is removed.
func (d Desk) Await() string {
	d.Ring("")
	bell, err := os.Open(d.Path(bellName))
	if err != nil {
		return ""
	}
	defer bell.Close()
	// Blocking reads end when the writer closes, which macOS does not tell a poller.
	bell.Fd()
	message, _ := io.ReadAll(bell)
	return string(message)
}
