package daemon

import (
	"context"
	"os"
	"sync"
	"sync/atomic"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/system/proc"
)

// tracker follows one launch, from before its session is published until its terminal is closed.
type tracker struct {
	daemon  *daemon
	session fleet.SessionID
	launch  fleet.LaunchID
	process proc.Process
	agent   fleet.AgentName

	// life ends when the tracker retires.
	life   context.Context
	cancel context.CancelFunc
	// printed fires on any output.
	printed async.Event
	// courier is set while a goroutine runs the session's errands.
	courier   atomic.Bool
	answering sync.Mutex

	// swallowed is a prompt whose paste may have been lost, and repasted one that has had a second.
	// Only the courier uses them.
	swallowed, repasted fleet.PromptID

	// mu orders all that is heard, and is held while that is committed.
	mu sync.Mutex
	hearing
	tap *os.File
}

func (d *daemon) newTracker(session fleet.SessionID, agent fleet.AgentName, process fleet.Process) *tracker {
	t := &tracker{daemon: d, session: session, agent: agent, launch: process.Launch, process: processOf(process)}
	t.life, t.cancel = context.WithCancel(context.Background())
	d.mu.Lock()
	defer d.mu.Unlock()
	d.trackers[t.launch] = t
	return t
}

func processOf(p fleet.Process) proc.Process { return proc.Process{PID: p.PID, Birth: p.Birth} }

// trackerOf is nil once the session has ended and its last screen is in the store.
func (d *daemon) trackerOf(s *fleet.Session) *tracker {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.trackers[s.Process.Launch]
}

// current guards a change that is about this launch, and not about the session's next one.
func (t *tracker) current(apply func(*fleet.Fleet)) func(*fleet.Fleet) {
	return func(f *fleet.Fleet) {
		if s := f.Sessions[t.session]; s != nil && s.Process.Launch == t.launch {
			apply(f)
		}
	}
}

func (t *tracker) retire() {
	t.daemon.mu.Lock()
	delete(t.daemon.trackers, t.launch)
	t.daemon.mu.Unlock()
	t.cancel()
	t.setTap(nil)
}
