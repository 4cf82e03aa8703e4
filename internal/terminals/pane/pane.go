// Package pane is the two small programs that tmux runs for a terminal, and the daemon's end of them.
//
// The launcher gets its program from the daemon and becomes it, so that no user's text passes
// through tmux. The tap hands the terminal's output to the daemon and exits.
package pane

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"director/fleet"
	"director/internal/system/sock"
)

// Program is what a launcher becomes.
type Program struct {
	Path string
	Args []string
	Dir  string
	Env  []string
}

// hello opens a connection. A tap sends its file with it.
type hello struct {
	Launch fleet.LaunchID
	PID    int
}

func socketIn(runDir string) string { return filepath.Join(runDir, "pane.sock") }

// Launch returns only if the program could not be started.
func Launch(runDir string, launch fleet.LaunchID) error {
	conn, err := sock.Dial(socketIn(runDir))
	if err != nil {
		return err
	}
	if err := sock.Send(conn, hello{launch, os.Getpid()}, nil); err != nil {
		return err
	}
	program, _, err := sock.Receive[Program](conn)
	if err != nil {
		return fmt.Errorf("the daemon went away before the program was started: %w", err)
	}
	// A successful exec closes the connection, which is how the daemon learns of it.
	err = program.become()
	_ = sock.Send(conn, err.Error(), nil)
	return err
}

func (p Program) become() error {
	if err := os.Chdir(p.Dir); err != nil {
		return err
	}
	p.Env = append(p.Env, "TERM="+os.Getenv("TERM"))
	err := syscall.Exec(p.Path, p.Args, p.Env)
	if errors.Is(err, syscall.ENOEXEC) {
		// A script with no #! line, which a shell would run too.
		return syscall.Exec("/bin/sh", append([]string{"sh", p.Path}, p.Args[1:]...), p.Env)
	}
	return err
}

// Tap gives this process's standard input to the daemon.
func Tap(runDir string, launch fleet.LaunchID) error {
	conn, err := sock.Dial(socketIn(runDir))
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := sock.Send(conn, hello{launch, os.Getpid()}, os.Stdin); err != nil {
		return err
	}
	// macOS can discard a socket that is in flight once its sender has closed it.
	_, _ = conn.Read(make([]byte, 1))
	return nil
}
