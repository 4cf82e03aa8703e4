// Package terminals owns the sessions' processes and terminals. It launches, follows, types into
// and ends them, and keeps the ledger in step with what happens there.
package terminals

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"director/fleet"
	"director/internal/home"
	"director/internal/ledger"
	"director/internal/settings"
	"director/internal/system/async"
	"director/internal/system/filewatch"
	"director/internal/terminals/keeper"
	"director/internal/terminals/pane"
	"director/internal/terminals/tmux"
	"director/internal/usage"
)

// Options are what a Manager needs from the rest of the daemon.
type Options struct {
	Home      home.Home
	Installer *home.Installer
	Ledger    *ledger.Ledger
	Settings  *settings.Settings
	Meters    *usage.Meters
	// SandboxHandler serves the requests that a session leaves in its letterbox.
	SandboxHandler func(fleet.SessionID) http.Handler
	// Stopping ends as soon as the daemon is told to stop, which may be well before Run's context does.
	Stopping context.Context
}

// services are what the manager shares with its trackers.
type services struct {
	Options
	tmux     *tmux.Servers
	dock     *pane.Dock
	keeper   *keeper.Client
	files    filewatch.Watcher
	receipts receipts
}

// Manager has a tracker for each launch whose terminal is open. It is safe for concurrent use.
type Manager struct {
	*services
	group *async.Group
	// adopted is closed once every terminal that an earlier daemon left has its tracker, and
	// caughtUp once those have told the ledger what happened meanwhile.
	adopted, caughtUp chan struct{}

	mu       sync.Mutex
	trackers map[fleet.LaunchID]*tracker
}

// New starts nothing until Run is called.
func New(options Options) (*Manager, error) {
	dock, err := pane.Listen(options.Home.Run)
	if err != nil {
		return nil, err
	}
	s := &services{Options: options, tmux: tmux.New(options.Home), dock: dock}
	s.keeper = keeper.NewClient(options.Home.Run, func(ctx context.Context) error {
		if err := options.Installer.Install(); err != nil {
			return err
		}
		return s.tmux.StartKeeper(ctx)
	})
	return &Manager{
		services: s, group: async.NewGroup(context.Background()),
		adopted: make(chan struct{}), caughtUp: make(chan struct{}), trackers: map[fleet.LaunchID]*tracker{},
	}, nil
}

// Run follows the sessions until the context ends. They outlive it.
func (m *Manager) Run(ctx context.Context) {
	m.group.Go(m.dock.Run)
	m.group.Go(func(ctx context.Context) {
		m.adopt(ctx)
		m.keeper.Run(ctx)
	})
	<-ctx.Done()
	m.group.Stop()
	m.files.Close()
	m.keeper.Close()
}

// CaughtUp is closed once the ledger has what happened while no daemon ran.
func (m *Manager) CaughtUp() <-chan struct{} { return m.caughtUp }

// KeeperServerPID is the tmux server that runs the keeper, or 0.
func (m *Manager) KeeperServerPID() int {
	if server := m.tmux.Shared(); server.Alive() {
		return server.PID
	}
	return 0
}

// dispatch starts the work that a change to the fleet gives a tracker.
func (m *Manager) dispatch(ctx context.Context, was *ledger.State) {
	first := true
	for state := range m.Ledger.States(ctx) {
		for id, s := range state.Sessions {
			old := was.Sessions[id]
			moved := old != nil && old != s && old.Place() != s.Place()
			changed := first || old != s || was.Queues[id] != state.Queues[id] || was.Inboxes[id] != state.Inboxes[id]
			if !s.Live() || !changed || !moved && state.Queues[id] == nil && !state.WakeDue(id) {
				continue
			}
			if t := m.trackerOf(s); t != nil {
				t.delivery.Trigger()
				if moved {
					t.tagging.Trigger()
				}
			}
		}
		was, first = state, false
	}
}

// trackerOf is nil once the session has ended and its last screen is in the store.
func (m *Manager) trackerOf(s *fleet.Session) *tracker {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.trackers[s.Process.Launch]
}

func (m *Manager) liveTracker(s *fleet.Session) (*tracker, error) {
	if t := m.trackerOf(s); t != nil && s.Live() {
		return t, nil
	}
	return nil, fmt.Errorf("session %s has ended: restart it first", s)
}

// track makes a session's tracker, which the caller must start or retire.
func (m *Manager) track(f *fleet.Fleet, s *fleet.Session, terminal *tmux.Terminal) *tracker {
	t := newTracker(m.services, async.NewGroup(m.group.Context()), f, s, terminal)
	t.forget = func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.trackers, t.launch.ID)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.trackers[t.launch.ID] = t
	return t
}

func (m *Manager) trackerCount() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.trackers)
}

// closeTerminal goes on in the background if the shared server does not answer.
func (m *Manager) closeTerminal(ctx context.Context, terminal *tmux.Terminal) {
	if terminal.Close(ctx) != nil {
		m.group.Go(func(ctx context.Context) {
			async.Retry(ctx, "close a terminal", func() error { return terminal.Close(ctx) })
		})
	}
}
