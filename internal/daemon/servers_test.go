package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// view attaches a viewer, and returns once it shows the session.
func view(f *sandbox.Fleet, ref string) *sandbox.Console {
	viewer := f.Console("session", "attach", ref)
	viewer.Await("back")
	return viewer
}

func TestAKilledServerCostsOnlyItsOwnSession(t *testing.T) {
	f := newFleet(t)
	chain(f)
	before, top, middle := wiring(f), f.Session("top"), f.Session("middle")
	equal(t, top.TmuxPID != middle.TmuxPID && middle.TmuxPID != f.Daemon().TmuxPID, true)
	f.EndAll(syscall.SIGKILL, f.Process(middle.TmuxPID))

	equal(t, f.AwaitState("middle", fleet.Crashed).TmuxPID, 0)
	equal(t, standing(f.Session("low")), "standalone needs-you")
	equal(t, f.Session("top").PID == top.PID && process(t, top.PID).Alive(), true)
	f.Run("session", "restart", "middle")
	equal(t, wiring(f), before)
	equal(t, standing(f.Session("low")), "worker sub-agent")
}

func TestASuspendedServerHoldsUpNobodyElse(t *testing.T) {
	f := newFleet(t)
	frozen, other := spawnToy(f, "frozen"), spawnToy(f, "other")
	server := f.Process(frozen.TmuxPID)
	server.Signal(syscall.SIGSTOP)
	f.Refused("suspended", "session", "buffer", "frozen")
	f.Run("session", "rename", "frozen", "still")
	equal(t, prompt(f, "still", "later").Queued, true)
	for _, text := range []string{"one", "two"} {
		f.Run("session", "rename", string(other.ID), text)
		awaitLabel(f, other.ID, text)
		equal(t, prompt(f, text, text).Submitted, true)
		wait(f, text)
		f.KillDaemon()
	}
	equal(t, took(f, other), "one|two")
	equal(t, f.Session("still").State.Ended(), false)

	f.Run("session", "restart", "still")
	wait(f, "still")
	equal(t, took(f, frozen), "later")
	equal(t, server.Alive(), false)
}

func TestASessionWhoseServerIsSuspendedCanBeStopped(t *testing.T) {
	f := newFleet(t)
	s := f.Spawn("--name", "s", "--", "sh", "-c", "trap 'exit 0' HUP TERM; echo last words; sleep 1000 & wait")
	f.AwaitScreen("s", "last words")
	server := f.Process(s.TmuxPID)
	server.Signal(syscall.SIGSTOP)
	equal(t, sandbox.JSON[api.Session](f, "session", "stop", "s").State, fleet.Exited)
	f.EndAll(0, server)
	f.AwaitScreen("s", "last words")
}

func TestASessionWhoseServerIsSuspendedIsRecoveredOnceThatWakes(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	f.KillDaemon()
	f.Process(p.TmuxPID).Signal(syscall.SIGSTOP)
	must(t, os.Truncate(f.Home.Database(), 9000))
	equal(t, len(list(f)), 0)
	f.Process(p.TmuxPID).Signal(syscall.SIGCONT)
	sandbox.Eventually(t, func() error {
		if len(list(f)) == 0 {
			return fmt.Errorf("process %d runs unlisted", p.PID)
		}
		return nil
	})
	p.Become(fleet.Waiting)
}

// tmux 3.2 and 3.3 crash if they have to tell a dead pane that its viewer has left.
func TestAWatchedProgramEndsWithItsStatusAndLastScreen(t *testing.T) {
	for name, daemonRuns := range map[string]bool{"with the daemon": true, "while no daemon runs": false} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			// Not on the top row, which tmux 3.2 scrolls away to say that the pane is dead.
			s := f.Spawn("--name", "s", "--", "sh", "-c", `stty -echo; printf '\033[?1049h\033[?1004h\n\033[31mlast \\033 $words'; read line; exit 3`)
			f.AwaitScreen("s", "last")
			server, viewer := f.Process(s.TmuxPID), view(f, "s")
			terminal, err := api.FindTerminal.Call(t.Context(), f.Client(), api.SessionRef{Session: "s"})
			must(t, err)
			if !daemonRuns {
				f.KillDaemon()
			}
			viewer.Type("\r")
			if !daemonRuns {
				sandbox.Eventually(t, func() error {
					if onTerminal(f, terminal, "display-message", "-p", "#{pane_dead_status}") != "3" {
						return fmt.Errorf("tmux has not noticed the end of process %d", s.PID)
					}
					return nil
				})
				viewer.Type("\x1d")
			}
			viewer.Wait()
			ended := f.AwaitState("s", fleet.Crashed)
			equal(t, fmt.Sprint(ended.Detail, ", ", ended.Lost), "exit status 3, false")
			f.EndAll(0, server)
			equal(t, strings.TrimLeft(f.Run("session", "buffer", "s"), "\n"), "last \\033 $words\n")
		})
	}
}

func TestAnEndedSessionLeavesNoServerAndNoSocket(t *testing.T) {
	f := newFleet(t)
	for _, end := range []string{"restart", "stop"} {
		s := f.Spawn("--", "cat")
		server, viewer := f.Process(s.TmuxPID), view(f, string(s.ID))
		f.Run("session", end, string(s.ID))
		f.EndAll(0, server)
		viewer.Wait()
		equal(t, viewer.ExitCode(), 0)
	}
	sandbox.Eventually(t, func() error {
		if sockets, _ := filepath.Glob(filepath.Join(f.Home.Run, "*.tmux")); len(sockets) != 1 {
			return fmt.Errorf("one session has the sockets %q", sockets)
		}
		return nil
	})
}

func TestATinyViewerLeavesTheTerminalAtAUsableSize(t *testing.T) {
	f := newFleet(t)
	s := f.Spawn("--", "cat")
	viewer := f.ConsoleFor(f.Command("session", "attach", "cat"), 30, 6)
	viewer.Await("back")
	f.KillDaemon()
	list(f)
	equal(t, onPane(f, s.ID, "display-message", "-p", "#{pane_width}"), "30")
	viewer.Type("\x1d")
	sandbox.Eventually(t, func() error {
		if width := onPane(f, s.ID, "display-message", "-p", "#{pane_width}"); width != "120" {
			return fmt.Errorf("it is %s wide", width)
		}
		return nil
	})
}

func TestWhatIsDeletedFromTheFleetsFolderComesBack(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	for _, name := range []string{"bin", "tmux.conf", "tmux.json", "launches", "fleet.db.screens"} {
		must(t, os.RemoveAll(filepath.Join(f.Home.State, name)))
	}
	f.Spawn("--name", "next", "--", "echo", "last words")
	f.AwaitState("next", fleet.Exited)
	f.AwaitScreen("next", "last words")
	p.Do("command -v director >out")
	equal(t, awaitFile(f, "out"), f.Home.Executable())
}

func TestAServerKnowsHowToReachSystemd(t *testing.T) {
	f := newFleet(t)
	s := f.With("XDG_RUNTIME_DIR="+f.Dir, "KEY=secret").Spawn("--", "cat")
	environment := onPane(f, s.ID, "show-environment", "-g")
	equal(t, strings.Contains(environment, "XDG_RUNTIME_DIR="+f.Dir) && !strings.Contains(environment, "secret"), true)
}
