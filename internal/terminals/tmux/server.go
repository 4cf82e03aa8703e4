package tmux

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"director/internal/system/async"
	"director/internal/system/proc"
)

const (
	callTimeout = 10 * time.Second
	// idleCheck is how often a control client is checked. One that was not used in half of that is closed.
	idleCheck = 5 * time.Second
	// controlSession holds one dead pane, for the control client to attach to. On the program's own
	// session that client would count as a viewer, and give the program the focus.
	controlSession = "control"
	// A control client that takes output can freeze the panes, and one with a size resizes them.
	controlFlags = "no-output,ignore-size"
)

// server is one tmux server. It has a control client only while there is something to ask.
type server struct {
	all    *Servers
	socket string
	// controlSession is what its control client attaches to.
	controlSession string
	current        atomic.Pointer[proc.Process]

	// turn guards control. Unlike a mutex, it can be waited for with a deadline.
	turn    chan struct{}
	control *control
	// calls counts those under way, and lastCall is when the latest ended, in Unix nanoseconds.
	calls, lastCall atomic.Int64
}

func (s *Servers) newServer(socket, controlSession string, process proc.Process) *server {
	made := &server{all: s, socket: socket, controlSession: controlSession, turn: make(chan struct{}, 1)}
	made.current.Store(&process)
	return made
}

func (s *server) process() proc.Process { return *s.current.Load() }

func (s *server) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case s.turn <- struct{}{}:
		return func() { <-s.turn }, nil
	case <-ctx.Done():
		return nil, noAnswer(ctx)
	}
}

func noAnswer(ctx context.Context) error {
	return fmt.Errorf("tmux did not answer, and may be suspended: %w", ctx.Err())
}

// checkAwake refuses at once what a suspended server would carry out on waking.
func (s *server) checkAwake() error {
	if process := s.process(); process.Suspended() {
		return fmt.Errorf("its tmux server is suspended: `kill -CONT %d` resumes it, and so does a restart of the session", process.PID)
	}
	return nil
}

// run sends the commands through the control client, and returns what they print.
func (s *server) run(ctx context.Context, commands ...command) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	s.calls.Add(1)
	defer func() {
		s.lastCall.Store(time.Now().UnixNano())
		s.calls.Add(-1)
	}()
	c, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	output, err := c.run(ctx, commands...)
	var refusal Refusal
	if errors.As(err, &refusal) && refusal.isAboutMissingTarget() || errors.Is(err, errDetached) && !s.process().Alive() {
		return nil, ErrGone
	}
	return output, err
}

// runOnce runs a client of its own, with the given standard input.
func (s *server) runOnce(ctx context.Context, input string, args ...string) (string, error) {
	var complaint strings.Builder
	client := s.all.client(ctx, s.socket, args...)
	client.Stdin, client.Stderr = strings.NewReader(input), &complaint
	printed, err := client.Output()
	if err != nil {
		return "", fmt.Errorf("tmux: %s (%w)", strings.TrimSpace(complaint.String()), err)
	}
	return string(printed), nil
}

func (s *server) connect(ctx context.Context) (*control, error) {
	if err := s.checkAwake(); err != nil {
		return nil, err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if s.control != nil && s.control.alive() {
		return s.control, nil
	}
	if err = s.makeReachable(ctx); err == nil {
		// With -N, no second server takes the place of one that has just died.
		err = s.attach(ctx, "-N", "-C", "attach-session", "-f", controlFlags, "-t", "="+s.controlSession)
	}
	if err != nil && !s.process().Alive() {
		return nil, ErrGone
	}
	return s.control, err
}

// makeReachable has a running server make its socket again, after a cleaner of /tmp took it.
func (s *server) makeReachable(ctx context.Context) error {
	for s.process().Alive() {
		if err := s.checkAwake(); err != nil {
			return err
		}
		if _, err := os.Stat(s.socket); err == nil {
			return nil
		}
		if err := s.all.home.Make(); err != nil {
			return err
		}
		s.process().Signal(syscall.SIGUSR1)
		if !async.Sleep(ctx, 20*time.Millisecond) {
			return fmt.Errorf("tmux (process %d) has lost its socket: %w", s.process().PID, ctx.Err())
		}
	}
	return ErrGone
}

// attach starts a control client. The caller has the turn.
func (s *server) attach(ctx context.Context, args ...string) error {
	c, err := startControl(ctx, s.all.clients, s.all.client(context.Background(), s.socket, args...))
	if err != nil {
		return err
	}
	s.control = c
	s.all.clients.Go(func(ctx context.Context) { s.attend(ctx, c) })
	return nil
}

// attend closes a control client once it is idle. It stays for as long as anybody views a terminal,
// to see them leave, and because tmux can crash if a viewer leaves just as a control client arrives.
func (s *server) attend(ctx context.Context, c *control) {
	for idle := time.After(idleCheck); ; {
		select {
		case <-c.ended:
			return
		case <-c.viewerLeft:
			s.restoreSizes(ctx, c)
			idle = time.After(idleCheck)
		case <-idle:
			idle = time.After(idleCheck)
			if viewers := s.restoreSizes(ctx, c); viewers > 0 {
				idle = nil
			} else {
				s.closeIfIdle(ctx, c)
			}
		}
	}
}

func (s *server) closeIfIdle(ctx context.Context, c *control) {
	if unlock, err := s.lock(ctx); err == nil {
		defer unlock()
		if s.calls.Load() == 0 && time.Since(time.Unix(0, s.lastCall.Load())).Abs() >= idleCheck/2 {
			c.close()
		}
	}
}

// hasClients asks nothing of the server. tmux makes its socket executable while any client is attached.
func (s *server) hasClients() bool {
	info, err := os.Stat(s.socket)
	return err == nil && info.Mode()&0o100 != 0
}
