package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"director/internal/api"
	"director/internal/system/proc"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

// place is a way to have Director on the terminal.
type place struct {
	width int
	args  string
	// shows is on the screen once Director has started. opens means that Enter then opens a session.
	shows string
	opens bool
}

var places = map[string]place{
	"the rail":    {70, "", "1 one", false},
	"full-screen": {70, "", "1 one", true},
	"the frame":   {120, "", "1 one", true},
	"attach":      {70, "session attach one", "F12 back", false},
	"the demo":    {120, "demo", "1 design", true},
}

// shell is one with job control, which leaves the terminal's modes as it finds them.
type shell struct {
	*termtest.Terminal
	f *sandbox.Fleet
}

func newShell(t *testing.T, p place) shell {
	f := newFleet(t)
	echo(f, "one")
	f.Write("start", "#!/bin/sh\necho $$ >pid; exec director "+p.args)
	return shell{termtest.Open(f, p.width, 24, "sh", "-mc", `before=$(stty -g)
		while :; do
			if [ "$line" = fg ]; then fg; else ./start; fi
			[ "$(stty -g)" = "$before" ] && modes=kept || modes=lost
			echo "modes $modes $((round += 1))."; read -r line
		done`), f}
}

func (s shell) awaitShown(p place) proc.Process {
	if s.Await(p.shows); p.opens {
		s.Press("Enter").Await("F12 back")
	}
	written, _ := os.ReadFile(filepath.Join(s.f.Dir, "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(written)))
	return s.f.Process(api.PID(pid))
}

func (s shell) awaitGivenBack(t *testing.T, round int) {
	t.Helper()
	s.Await(fmt.Sprintf("modes kept %d.", round))
	awaitEqual(t, "the modes", "0011", func() string { return s.Format("#{alternate_on}#{mouse_any_flag}#{cursor_flag}#{wrap_flag}") })
}

func TestTheTerminalIsGivenBackAfterASignal(t *testing.T) {
	for name, p := range places {
		t.Run(name, func(t *testing.T) {
			s := newShell(t, p)
			for i, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGSEGV} {
				if i > 0 {
					s.Press("Enter")
				}
				director := s.awaitShown(p)
				director.Signal(syscall.SIGUSR1)
				s.f.EndAll(signal, director)
				s.awaitGivenBack(t, i+1)
			}
		})
	}
}

func TestASuspendedDirectorGivesTheTerminalBackAndTakesItAgain(t *testing.T) {
	for name, p := range places {
		t.Run(name, func(t *testing.T) {
			s := newShell(t, p)
			director := s.awaitShown(p)
			director.Signal(syscall.SIGTSTP)
			s.awaitGivenBack(t, 1)
			if s.Type("fg\r"); p.opens {
				p.shows = "F12 back"
			}
			s.Await(p.shows)
			s.f.EndAll(syscall.SIGTERM, director)
			s.awaitGivenBack(t, 2)
		})
	}
}

func TestTheTerminalIsGivenBackWhenTheSessionsTmuxIsKilled(t *testing.T) {
	s := newShell(t, places["attach"])
	s.awaitShown(places["attach"])
	s.f.Kill(int(s.f.Session("one").TmuxPID))
	s.awaitGivenBack(t, 1)
}
