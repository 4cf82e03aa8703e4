// Package autostart reaches this machine's daemon, and starts, replaces or stops it.
package autostart

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"director/internal/agent"
	"director/internal/api"
	"director/internal/home"
	"director/internal/system/build"
	"director/internal/system/proc"
	"director/internal/system/sock"
	"director/internal/terminals/tmux"
)

// DaemonCommand is the hidden command that runs the daemon in the background. That closes its
// standard error once it is ready, or else writes there why it is not.
const DaemonCommand = "_daemon"

const (
	retryInterval = 5 * time.Millisecond
	// socketGrace is how long a daemon may be without its socket before it is taken to have lost it.
	socketGrace = 2 * time.Second
)

// ErrNotRunning is the answer of a passive link when there is no daemon.
var ErrNotRunning = errors.New("the daemon is not running")

// Link is an api.Link to the daemon of a fleet on this machine.
type Link struct {
	Home home.Home
	// Passive links start nothing.
	Passive bool
}

// Dial connects to the daemon, starting it if it must.
func (l Link) Dial(ctx context.Context) (net.Conn, error) {
	conn, err := sock.Dial(l.Home.Socket())
	switch {
	case err == nil:
		return conn, nil
	case errors.Is(err, syscall.EPERM):
		return nil, fmt.Errorf("a sandbox refuses Director's socket, so ask for approval to run this command outside it: %w", err)
	case l.Passive && l.Home.DaemonPID() == 0:
		return nil, ErrNotRunning
	}
	if err := l.exclusively(ctx, l.start); err != nil {
		return nil, err
	}
	if conn, err = sock.Dial(l.Home.Socket()); err != nil {
		return nil, fmt.Errorf("the daemon stopped as soon as it had started: see %s", l.Home.Log())
	}
	return conn, nil
}

// Upgrade replaces the daemon with this build, unless another client has done so meanwhile.
func (l Link) Upgrade(ctx context.Context) error {
	return l.exclusively(ctx, func(ctx context.Context) error {
		status, err := api.Status.Call(ctx, api.Guest(direct(l.Home.Socket())), api.None{})
		if err == nil && build.Current().Newer(build.Parse(status.Build)) {
			if err := l.Stop(ctx); err != nil {
				return err
			}
		}
		return l.start(ctx)
	})
}

// direct is a link that takes no lock.
type direct string

func (d direct) Dial(context.Context) (net.Conn, error) { return sock.Dial(string(d)) }
func (direct) Upgrade(context.Context) error            { return nil }

// exclusively keeps other clients from starting or replacing the daemon meanwhile.
func (l Link) exclusively(ctx context.Context, do func(context.Context) error) error {
	if err := l.Home.Make(); err != nil {
		return err
	}
	lock, err := os.OpenFile(filepath.Join(l.Home.State, "start.lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	for errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		time.Sleep(retryInterval)
		if ctx.Err() != nil {
			return fmt.Errorf("another command is starting the daemon, and does not finish: %w", ctx.Err())
		}
	}
	return do(ctx)
}

func (l Link) start(ctx context.Context) error {
	for begun := time.Now(); l.Home.DaemonPID() != 0; time.Sleep(retryInterval) {
		conn, err := sock.Dial(l.Home.Socket())
		switch {
		case err == nil:
			return conn.Close()
		case ctx.Err() != nil:
			return fmt.Errorf("the daemon (process %d) does not answer: %w", l.Home.DaemonPID(), err)
		case time.Since(begun) > socketGrace && errors.Is(err, os.ErrNotExist):
			if err := l.Stop(ctx); err != nil {
				return err
			}
		}
	}
	if l.Passive {
		return ErrNotRunning
	}
	if err := tmux.Find(); err != nil {
		return err
	}
	return l.run(ctx)
}

func (l Link) run(ctx context.Context) error {
	path, err := os.Executable()
	if _, gone := os.Stat(path); err != nil || gone != nil {
		path = l.Home.Executable()
	}
	complaints, stderr, err := os.Pipe()
	if err != nil {
		return err
	}
	defer complaints.Close()
	daemon := exec.Command(path, DaemonCommand)
	daemon.Dir, daemon.Stderr = "/", stderr
	daemon.Env = agent.Env(os.Environ()).Outside().With(l.Home.Variables()...)
	daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(daemon.Start(), stderr.Close()); err != nil {
		return fmt.Errorf("cannot start the daemon: %w", err)
	}
	go func() { _ = daemon.Wait() }()
	defer context.AfterFunc(ctx, func() { _ = complaints.Close() })()
	complaint, err := io.ReadAll(complaints)
	if err != nil {
		return fmt.Errorf("the daemon is slow to start: see %s", l.Home.Log())
	} else if len(complaint) > 0 {
		return errors.New(strings.TrimSpace(string(complaint)))
	}
	return nil
}

// Stop ends the daemon, if there is one, and leaves every session running.
func (l Link) Stop(ctx context.Context) error {
	daemon, err := proc.Find(l.Home.DaemonPID())
	if err != nil {
		return nil
	}
	daemon.Signal(syscall.SIGTERM)
	daemon.Signal(syscall.SIGCONT)
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	if err := daemon.Wait(ctx); err != nil {
		return fmt.Errorf("the daemon (process %d) does not stop: %w", daemon.PID, err)
	}
	return nil
}
