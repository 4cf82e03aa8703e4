// Package tmux is every call to Director's private tmux server.
//
// Calls share one control client, and each has a deadline. An error means that tmux could not be
// asked, and says nothing about a session, unless it is ErrGone.
package tmux

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"director/assets"
	"director/internal/home"
	"director/internal/system/proc"
)

// ErrGone means that a pane, or the whole server, is known not to exist.
var ErrGone = errors.New("its terminal is gone")

const (
	callTimeout = 10 * time.Second
	// keeperSession is what the control client attaches to. It ends with the keeper that it runs.
	keeperSession = "keeper"
)

// Server is a fleet's tmux server, which need not be running. It is safe for concurrent use.
type Server struct {
	home home.Home
	// ViewerLeft gets a value when a client has left a session.
	ViewerLeft chan struct{}

	// turn is held to use control. Unlike a mutex, it can be waited for with a deadline.
	turn    chan struct{}
	control *control
	process atomic.Pointer[proc.Process]
}

// Of returns the fleet's server, and starts nothing.
func Of(h home.Home) *Server {
	s := &Server{home: h, ViewerLeft: make(chan struct{}, 1), turn: make(chan struct{}, 1)}
	var recorded proc.Process
	if record, err := os.ReadFile(s.recordFile()); err == nil {
		_ = json.Unmarshal(record, &recorded)
	}
	s.process.Store(&recorded)
	return s
}

// recordFile names the server's process. It is not beside the socket, as it must outlast that.
func (s *Server) recordFile() string { return filepath.Join(s.home.State, "tmux.json") }

// Process is the server as last seen. It may have ended.
func (s *Server) Process() proc.Process { return *s.process.Load() }

// Start starts the server, and the keeper in it, unless they are running.
func (s *Server) Start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := s.connect(ctx, true)
	return err
}

func (s *Server) run(ctx context.Context, commands ...command) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	c, err := s.connect(ctx, false)
	if err != nil {
		return nil, err
	}
	output, err := c.run(ctx, commands...)
	var refusal Refusal
	if errors.As(err, &refusal) && (strings.HasPrefix(string(refusal), "can't find") || strings.HasPrefix(string(refusal), "no such")) {
		return nil, ErrGone
	}
	return output, err
}

func (s *Server) connect(ctx context.Context, start bool) (*control, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, fmt.Errorf("tmux did not answer, and may be suspended: %w", ctx.Err())
	}
	// A server that was on its way out fails the first try.
	for try := 1; s.control == nil || !s.control.alive(); try++ {
		if !start && !s.Process().Alive() {
			return nil, ErrGone
		}
		if err := s.attach(ctx); err != nil && (try == 3 || !errors.Is(err, errDetached)) {
			return nil, err
		}
	}
	return s.control, nil
}

func (s *Server) attach(ctx context.Context) error {
	if err := s.home.Make(); err != nil {
		return err
	}
	if err := s.restoreSocket(ctx); err != nil {
		return err
	}
	conf, changed, err := s.writeConf()
	if err != nil {
		return err
	}
	// A control client that takes output can freeze the panes, and one with a size resizes them.
	client := s.command(context.Background(), "-f", conf, "-C",
		"new-session", "-A", "-s", keeperSession, "-f", "no-output,ignore-size", helper("keep"))
	c, err := startControl(client, s.notice)
	if err != nil {
		return err
	}
	greeting := []command{
		{"display-message", "-p", "#{pid}"},
		{"set-environment", "-g", runVariable, s.home.Run},
		{"set-option", "-w", "-t", "=" + keeperSession + ":", "remain-on-exit", "off"},
	}
	output, err := c.run(ctx, greeting...)
	if err == nil {
		err = s.record(output[0])
	}
	if err != nil {
		_ = client.Process.Kill()
		return err
	}
	s.control = c
	if changed {
		_, err = c.run(ctx, command{"source-file", "-q", literal(conf)})
	}
	return err
}

// literal hides a path from the patterns that source-file matches.
func literal(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
}

func (s *Server) record(pid string) error {
	n, _ := strconv.Atoi(pid)
	process, err := proc.Find(n)
	if err != nil || process == s.Process() {
		return err
	}
	s.process.Store(&process)
	record, _ := json.Marshal(process)
	return os.WriteFile(s.recordFile(), record, 0o600)
}

// restoreSocket has a running server make its socket again, after a cleaner of /tmp took it.
// Without the socket, tmux would start a second server and leave the fleet in the first.
func (s *Server) restoreSocket(ctx context.Context) error {
	for s.Process().Alive() {
		if _, err := os.Stat(s.home.TmuxSocket()); err == nil {
			break
		}
		s.Process().Signal(syscall.SIGUSR1)
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("tmux (process %d) has lost its socket: %w", s.Process().PID, ctx.Err())
		}
	}
	return nil
}

func (s *Server) writeConf() (path string, changed bool, err error) {
	path = filepath.Join(s.home.State, "tmux.conf")
	conf, err := assets.Files.ReadFile("tmux.conf")
	had, missing := os.ReadFile(path)
	if err != nil || bytes.Equal(had, conf) {
		return path, false, err
	}
	return path, missing == nil, os.WriteFile(path, conf, 0o600)
}

// The server's environment names Director and its sockets, so that no path is in a shell line.
const (
	binVariable = "DIRECTOR_BIN"
	runVariable = "DIRECTOR_RUN"
)

// helper is the shell line that runs one of Director's hidden commands.
func helper(name string, safeArgs ...string) string {
	return fmt.Sprintf(`exec "$%s" _%s "$%s" %s`, binVariable, name, runVariable, strings.Join(safeArgs, " "))
}

// command is a tmux client. Its environment may become the server's, and so holds no secrets.
func (s *Server) command(ctx context.Context, args ...string) *exec.Cmd {
	client := exec.CommandContext(ctx, "tmux", append([]string{"-u", "-S", s.home.TmuxSocket()}, args...)...)
	client.Dir = "/"
	client.WaitDelay = time.Second
	client.Env = []string{binVariable + "=" + s.home.Executable(), runVariable + "=" + s.home.Run}
	for _, name := range []string{"PATH", "LANG", "LC_ALL", "LC_CTYPE", "LOCALE_ARCHIVE", "LD_LIBRARY_PATH", "TERMINFO", "TERMINFO_DIRS", "HOME"} {
		if value, set := os.LookupEnv(name); set {
			client.Env = append(client.Env, name+"="+value)
		}
	}
	return client
}

func (s *Server) notice(event string) {
	if event == "%client-detached" || event == "%client-session-changed" {
		select {
		case s.ViewerLeft <- struct{}{}:
		default:
		}
	}
}

// Close lets go of the server, and ends it if it has no sessions left.
func (s *Server) Close(ctx context.Context) {
	if panes, err := s.Panes(ctx); err == nil && len(panes) == 0 {
		s.Process().Signal(syscall.SIGTERM)
		_ = s.Process().Wait(ctx)
	}
	s.turn <- struct{}{}
	if s.control != nil {
		_ = s.control.process.Process.Kill()
	}
}
