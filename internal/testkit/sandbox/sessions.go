package sandbox

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/api/autostart"
	"director/internal/system/proc"
)

// Client calls the fleet's daemon as a person, and starts none.
func (f *Fleet) Client() *api.Client { return api.Guest(autostart.Link{Home: f.Home, Passive: true}) }

// As returns the same fleet, for commands that run inside a session.
func (f *Fleet) As(id fleet.SessionID) *Fleet {
	return f.With(agent.SessionVariable + "=" + string(id))
}

// Spawn runs `session spawn`.
func (f *Fleet) Spawn(args ...string) api.Session {
	f.T.Helper()
	return JSON[api.Session](f, append([]string{"session", "spawn"}, args...)...)
}

// Session runs `session show`.
func (f *Fleet) Session(ref string) api.Session {
	f.T.Helper()
	return JSON[api.Session](f, "session", "show", ref)
}

// Await waits until a session passes a test.
func (f *Fleet) Await(ref string, test func(api.Session) bool) (s api.Session) {
	f.T.Helper()
	Eventually(f.T, func() error {
		s = f.Session(ref)
		if !test(s) {
			return fmt.Errorf("session %s did not become as expected: %+v\n%s", ref, s, f.Try("session", "buffer", ref).Stdout)
		}
		return nil
	})
	return s
}

// AwaitState waits until a session is in a state.
func (f *Fleet) AwaitState(ref string, state fleet.State) api.Session {
	f.T.Helper()
	return f.Await(ref, func(s api.Session) bool { return s.State == state })
}

// AwaitScreen waits until a session's screen or scrollback has the words, and returns all of it.
func (f *Fleet) AwaitScreen(ref, words string) (screen string) {
	f.T.Helper()
	Eventually(f.T, func() error {
		screen = f.Run("session", "buffer", ref)
		if !strings.Contains(screen, words) {
			return fmt.Errorf("session %s does not show %q:\n%s", ref, words, screen)
		}
		return nil
	})
	return screen
}

// Kill sends SIGKILL to one of the fleet's processes, and waits for its end.
func (f *Fleet) Kill(pid int) {
	f.T.Helper()
	f.EndAll(syscall.SIGKILL, f.Process(api.PID(pid)))
}

// KillDaemon is `kill -9` of the daemon.
func (f *Fleet) KillDaemon() {
	f.T.Helper()
	f.Kill(f.Home.DaemonPID())
}

// Reboot kills the daemon, the tmux servers and the sessions' programs, as a power cut would.
func (f *Fleet) Reboot() {
	f.T.Helper()
	all := f.TmuxServers()
	for _, s := range JSON[[]api.Session](f, "session", "list") {
		if !s.State.Ended() {
			all = append(all, f.Process(api.PID(s.PID)).Foreground()...)
		}
	}
	f.KillDaemon()
	f.EndAll(syscall.SIGKILL, all...)
}

// Process is one of the fleet's, which must exist.
func (f *Fleet) Process(pid api.PID) proc.Process {
	f.T.Helper()
	process, err := proc.Find(int(pid))
	f.must(err)
	return process
}

// TmuxServers are the keeper's, and that of each live session.
func (f *Fleet) TmuxServers() []proc.Process {
	f.T.Helper()
	sessions := JSON[[]api.Session](f, "session", "list")
	servers := []proc.Process{f.Process(f.Daemon().TmuxPID)}
	for _, s := range sessions {
		if s.TmuxPID != 0 {
			servers = append(servers, f.Process(s.TmuxPID))
		}
	}
	return servers
}

// EndAll sends a signal to each process, and waits for the end of all.
func (f *Fleet) EndAll(signal syscall.Signal, processes ...proc.Process) {
	f.T.Helper()
	for _, p := range processes {
		p.Signal(signal)
	}
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	for _, p := range processes {
		f.must(p.Wait(ctx))
	}
}

// Daemon runs `daemon status`.
func (f *Fleet) Daemon() api.DaemonStatus {
	f.T.Helper()
	return JSON[api.DaemonStatus](f, "daemon", "status")
}

// KeeperPID is the process that listens to the sessions while no daemon does.
func (f *Fleet) KeeperPID() (pid int) {
	f.T.Helper()
	output, err := exec.Command("tmux", "-S", f.Home.TmuxSocket(), "display-message", "-p", "-t", "=keeper:", "#{pane_pid}").Output()
	f.must(err)
	_, err = fmt.Sscan(string(output), &pid)
	f.must(err)
	return pid
}

// Puppet is a session that runs whatever shell lines the test gives it.
type Puppet struct {
	api.Session
	fleet *Fleet
	lines *os.File
}

// Puppet spawns one under a name, with more flags for spawn. It has reported nothing yet.
func (f *Fleet) Puppet(name string, flags ...string) *Puppet {
	f.T.Helper()
	dir, err := os.MkdirTemp(f.Env.Get("TMPDIR"), "puppet")
	f.must(err)
	path := filepath.Join(dir, "lines")
	f.must(syscall.Mkfifo(path, 0o600))
	lines, err := os.OpenFile(path, os.O_RDWR, 0)
	f.must(err)
	f.T.Cleanup(func() { _ = lines.Close() })
	script := `while IFS= read -r line <&3; do eval "$line"; done 3<"$0"`
	return &Puppet{f.Spawn(append(append([]string{"--name", name}, flags...), "--", "sh", "-c", script, path)...), f, lines}
}

// Do has the puppet run a shell line, and does not wait for that.
func (p *Puppet) Do(line string) {
	p.fleet.T.Helper()
	_, err := p.lines.WriteString(line + "\n")
	p.fleet.must(err)
}

// Say has the puppet report a state by OSC 7501, such as "done" or "blocked:kind=permission", with
// a message if one is given. It does not wait.
func (p *Puppet) Say(state string, message ...string) {
	p.fleet.T.Helper()
	p.Do(fmt.Sprintf(`printf '\033]7501;state=%s:msg=%s\007'`, state, base64.StdEncoding.EncodeToString([]byte(strings.Join(message, " ")))))
}

// Become is Say for the report that leads to a state, and waits until Director shows that.
func (p *Puppet) Become(state fleet.State, message ...string) api.Session {
	p.fleet.T.Helper()
	p.Say(map[fleet.State]string{
		fleet.Ready: "idle", fleet.Working: "working", fleet.Waiting: "done", fleet.Blocked: "blocked:kind=question",
	}[state], message...)
	return p.fleet.AwaitState(string(p.ID), state)
}
