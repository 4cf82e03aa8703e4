// Package tmux is every call to Director's private tmux servers.
//
// Each launch has a server of its own, which ends with it, so that no fault of tmux's costs more
// than one session. One more, the shared server, runs the keeper. It also has the terminals that
// Director 0.1 opened, until those end.
//
// Every call has a deadline. An error means that tmux could not be asked, and says nothing about a
// session, unless it is ErrGone.
package tmux

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"director/assets"
	"director/fleet"
	"director/internal/home"
	"director/internal/system/console"
	"director/internal/system/proc"
	"director/internal/system/sock"
)

// ErrGone means that a terminal, or its whole server, is known not to exist.
var ErrGone = errors.New("its terminal is gone")

// Servers are all of a fleet's. They are safe for concurrent use.
type Servers struct {
	home        home.Home
	shared      atomic.Pointer[proc.Process]
	writingConf sync.Mutex
}

// New starts nothing.
func New(h home.Home) *Servers {
	s := &Servers{home: h}
	shared := listenerOf(h.TmuxSocket())
	if shared == (proc.Process{}) {
		shared = SharedProcess(h)
	}
	s.shared.Store(&shared)
	return s
}

const socketSuffix = ".tmux"

func (s *Servers) socketOf(launch fleet.LaunchID) string {
	return filepath.Join(s.home.Run, string(launch)+socketSuffix)
}

// Terminal returns the terminal of a recorded launch, which may be gone.
func (s *Servers) Terminal(p fleet.Process) *Terminal {
	process := proc.Process{PID: p.TmuxPID, Birth: p.TmuxBirth}
	if process == s.Shared() {
		return &Terminal{p.Launch, s.sharedServer()}
	}
	return &Terminal{p.Launch, server{s.home, s.socketOf(p.Launch), process}}
}

// bySocket returns the terminal that a launch's socket leads to, which may be gone.
func (s *Servers) bySocket(launch fleet.LaunchID) *Terminal {
	return &Terminal{launch, server{s.home, s.socketOf(launch), listenerOf(s.socketOf(launch))}}
}

// WithSockets finds the terminals that have a server of their own by their sockets, less the
// launches that are skipped. Some may be gone.
func (s *Servers) WithSockets(skip func(fleet.LaunchID) bool) (found []*Terminal) {
	files, _ := os.ReadDir(s.home.Run)
	for _, file := range files {
		name, isSocket := strings.CutSuffix(file.Name(), socketSuffix)
		if launch := fleet.LaunchID(name); isSocket && !skip(launch) {
			found = append(found, s.bySocket(launch))
		}
	}
	return found
}

// listenerOf is the zero process if nobody listens.
func listenerOf(socket string) proc.Process {
	conn, err := sock.Dial(socket)
	if err != nil {
		return proc.Process{}
	}
	defer conn.Close()
	listener, _ := proc.Find(sock.PeerPID(conn))
	return listener
}

// prepare makes what a new server needs, and returns the path of its configuration.
func (s *Servers) prepare() (conf string, err error) {
	s.writingConf.Lock()
	defer s.writingConf.Unlock()
	if err := s.home.Make(); err != nil {
		return "", err
	}
	conf = filepath.Join(s.home.State, "tmux.conf")
	want, err := assets.Files.ReadFile("tmux.conf")
	want = fmt.Appendf(want, "set -g default-terminal %s\n", console.TermInTmux())
	if have, _ := os.ReadFile(conf); err != nil || bytes.Equal(have, want) {
		return conf, err
	}
	return conf, os.WriteFile(conf, want, 0o600)
}

// A server's environment names Director and its sockets, so that no path is in a shell line.
const (
	binVariable = "DIRECTOR_BIN"
	runVariable = "DIRECTOR_RUN"
)

// Marker is the NAME=value in the environment of each of the fleet's servers, and of no program in one.
func Marker(h home.Home) string { return runVariable + "=" + h.Run }

// helper is the shell line that runs one of Director's hidden commands.
func helper(name string, safeArgs ...string) string {
	return fmt.Sprintf(`exec "$%s" _%s "$%s" %s`, binVariable, name, runVariable, strings.Join(safeArgs, " "))
}

// inherited are the variables that tmux itself needs. With the last two, one that was built for
// systemd puts each terminal in a scope of its own, where a runaway program is killed alone.
var inherited = []string{
	"PATH", "LANG", "LC_ALL", "LC_CTYPE", "LOCALE_ARCHIVE", "LD_LIBRARY_PATH", "TERMINFO", "TERMINFO_DIRS", "HOME",
	"XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS",
}

// preciseTimers is for libevent. tmux sets a timer whenever the cursor moves, and by the default,
// coarse clock it wakes up to three times before that seems due.
const preciseTimers = "EVENT_PRECISE_TIMER=1"

// start runs tmux itself, which starts a server if there is none, and returns what the commands print.
// Its environment becomes the server's, and so holds no secrets.
func (s *Servers) start(ctx context.Context, socket string, commands ...command) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conf, err := s.prepare()
	if err != nil {
		return "", err
	}
	var complaint strings.Builder
	client := exec.CommandContext(ctx, "tmux", append([]string{"-u", "-S", socket, "-f", conf}, arguments(commands)...)...)
	client.Dir, client.WaitDelay, client.Stderr = "/", time.Second, &complaint
	client.Env = []string{binVariable + "=" + s.home.Executable(), Marker(s.home), preciseTimers}
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			client.Env = append(client.Env, name+"="+value)
		}
	}
	printed, err := client.Output()
	if err != nil {
		return "", fmt.Errorf("tmux could not open a terminal: %s (%w)", strings.TrimSpace(complaint.String()), err)
	}
	return strings.TrimSpace(string(printed)), nil
}
