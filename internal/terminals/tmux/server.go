package tmux

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
	"time"

	"director/internal/home"
	"director/internal/system/async"
	"director/internal/system/proc"
	"director/internal/system/sock"
)

const callTimeout = 10 * time.Second

// server is one tmux server. Between calls it costs the daemon nothing.
type server struct {
	home    home.Home
	socket  string
	process proc.Process
}

// run returns the lines that the commands print. tmux runs them in one step, and skips the rest after an error.
func (s server) run(ctx context.Context, commands ...command) ([]string, error) {
	printed, err := s.call(ctx, arguments(commands), "")
	return strings.Split(strings.TrimSuffix(printed, "\n"), "\n"), err
}

// call may still take effect after it has been given up on.
func (s server) call(ctx context.Context, args []string, input string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, err := s.dial(ctx)
	var printed string
	if err == nil {
		defer conn.Close()
		defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
		printed, err = exchange(conn, args, input)
	}
	var refusal Refusal
	switch {
	case err == nil:
		return printed, nil
	case errors.As(err, &refusal) && refusal.isAboutMissingTarget(), !s.process.Alive():
		return "", ErrGone
	case ctx.Err() != nil:
		return "", fmt.Errorf("tmux (process %d) did not answer: %w", s.process.PID, ctx.Err())
	default:
		return "", err
	}
}

func (s server) dial(ctx context.Context) (*net.UnixConn, error) {
	for ctx.Err() == nil {
		// Refused at once, since a suspended server would carry the call out on waking.
		if s.process.Suspended() {
			return nil, fmt.Errorf("its tmux server is suspended: `kill -CONT %d` resumes it, and so does a restart of the session", s.process.PID)
		}
		conn, err := sock.Dial(s.socket)
		if !errors.Is(err, os.ErrNotExist) || !s.process.Alive() {
			return conn, err
		}
		// A cleaner of /tmp has taken the socket, and this signal has tmux make it again.
		if err := s.home.Make(); err != nil {
			return nil, err
		}
		s.process.Signal(syscall.SIGUSR1)
		async.Sleep(ctx, 20*time.Millisecond)
	}
	return nil, ctx.Err()
}
