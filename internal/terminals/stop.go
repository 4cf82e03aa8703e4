package terminals

import (
	"context"
	"fmt"
	"os"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/system/proc"
)

const (
	// stopGrace is how long processes have to end before they are killed.
	stopGrace = 3 * time.Second
	// archiveTimeout is how long a stop waits for the last screen to be stored, and statusTimeout
	// how much longer for the exit status.
	archiveTimeout = time.Second
	statusTimeout  = 5 * time.Second
)

// Stop ends a session's processes, and returns once its end is recorded. It works on a full disk
// too, since the session may be what fills it. It goes on whatever becomes of its caller, who may be
// one of those processes.
func (m *Manager) Stop(ctx context.Context, s *fleet.Session, by fleet.SessionID, reason string) error {
	ctx = context.WithoutCancel(ctx)
	launch, t := m.Ledger.LaunchOf(s), m.trackerOf(s)
	launch.Record(func(f *fleet.Fleet) { f.RequestStop(s.ID, by, reason) })
	if t != nil {
		t.terminal.Resume()
	}
	if err := m.endProcesses(ctx, launch.ID, ProcessOf(s)); err != nil {
		return fmt.Errorf("session %s was not stopped: %w", s, err)
	}
	if t != nil {
		select {
		case <-t.group.Context().Done():
		case <-time.After(archiveTimeout):
		}
	}
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	m.awaitEnded(ctx, s)
	// Its processes are gone, whether or not its tmux answers.
	launch.Record(func(f *fleet.Fleet) { f.End(s.ID, fleet.Ending{}, time.Now()) })
	return nil
}

// awaitEnded returns once the session's launch is no longer live, or the context ends.
func (m *Manager) awaitEnded(ctx context.Context, s *fleet.Session) {
	launch := m.Ledger.LaunchOf(s)
	for state := range m.Ledger.States(ctx) {
		if now := launch.In(state.Fleet); now == nil || !now.Live() {
			return
		}
	}
}

// endProcesses ends a launch's process, and all that it started.
func (s *services) endProcesses(ctx context.Context, launch fleet.LaunchID, root proc.Process) error {
	// The session may have started this daemon, and so be above every server.
	spare := []int{os.Getpid(), s.tmux.Shared().PID}
	for _, session := range s.Ledger.Now().Sessions {
		if session.Live() {
			spare = append(spare, session.Process.TmuxPID)
		}
	}
	return proc.Tree{Root: root, Markers: []string{agent.Marker(launch)}, Spare: spare}.End(context.WithoutCancel(ctx), stopGrace)
}

func serverOf(s *fleet.Session) proc.Process {
	return proc.Process{PID: s.Process.TmuxPID, Birth: s.Process.TmuxBirth}
}
