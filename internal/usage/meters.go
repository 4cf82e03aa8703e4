// Package usage counts what sessions spend, from their agents' logs. It reads a session's logs only
// when it is told that they may have grown, so an idle session costs nothing.
package usage

import (
	"context"
	"sync"
	"time"

	"director/fleet"
	"director/internal/home"
	"director/internal/ledger"
	"director/internal/settings"
	"director/internal/system/async"
)

const (
	// Timeout is how long a change waits for what was spent before it. Only the first reading of a long log takes that long.
	Timeout = 3 * time.Second
	// pace is the least time between two readings of a session that keeps printing.
	pace = time.Second
	// writeLag is how long after its last output an agent may still write to its log.
	writeLag = 2 * time.Second
	// maxReadings keeps a daemon that starts from opening the logs of all its sessions at once.
	maxReadings = 4
)

// Meters has a reader for each session. It is safe for concurrent use.
type Meters struct {
	home     home.Home
	ledger   *ledger.Ledger
	settings *settings.Settings
	group    *async.Group
	// turns has an element for each reading in the background.
	turns  chan struct{}
	rounds rounds

	mu      sync.Mutex
	readers map[fleet.SessionID]*reader
}

// New makes meters that read when they are asked to, and also by themselves once Run is called.
func New(h home.Home, l *ledger.Ledger, s *settings.Settings) *Meters {
	return &Meters{
		home: h, ledger: l, settings: s, group: async.NewGroup(context.Background()),
		turns: make(chan struct{}, maxReadings), readers: map[fleet.SessionID]*reader{},
	}
}

// Run counts what was spent while no daemon ran, and then follows sessions into other conversations
// and to their ends, until the context ends.
func (m *Meters) Run(ctx context.Context) {
	defer m.group.Stop()
	var was map[fleet.SessionID]*fleet.Session
	for state := range m.ledger.States(ctx) {
		for id, s := range state.Sessions {
			if old := was[id]; old != s && (old == nil || old.Live() != s.Live() || old.Program.Conversation != s.Program.Conversation || old.Process.Guest != s.Process.Guest) {
				m.Touch(id)
			}
		}
		was = state.Sessions
		m.forgetRemoved()
	}
}

func (m *Meters) forgetRemoved() {
	m.mu.Lock()
	defer m.mu.Unlock()
	sessions := m.ledger.Now().Sessions
	for id := range m.readers {
		if sessions[id] == nil {
			delete(m.readers, id)
		}
	}
}

// Touch says that a session's logs may have grown. It does not wait.
func (m *Meters) Touch(id fleet.SessionID) {
	if r := m.readerOf(id); r != nil {
		r.soon.Trigger()
		r.afterwards.Reset(writeLag)
	}
}

// CatchUp returns once the ledger has what the sessions' logs say now, or else after the timeout.
func (m *Meters) CatchUp(timeout time.Duration, ids ...fleet.SessionID) {
	ctx, cancel := context.WithTimeout(m.group.Context(), timeout)
	defer cancel()
	m.group.Go(func(context.Context) {
		defer cancel()
		var all sync.WaitGroup
		for _, id := range ids {
			if r := m.readerOf(id); r != nil {
				all.Go(func() { r.read(m.group.Context(), true, func() {}) })
			}
		}
		all.Wait()
	})
	<-ctx.Done()
}

// readerOf is nil for a session that has nothing to count.
func (m *Meters) readerOf(id fleet.SessionID) *reader {
	m.mu.Lock()
	defer m.mu.Unlock()
	f := m.ledger.Now()
	s, meter := f.Sessions[id], f.Meters[fleet.MeterID(id)]
	if s == nil || meter == nil && s.Program.Conversation == "" && s.Process.Guest == "" || meter != nil && meter.Closed && meter.Launch == s.Process.Launch {
		return nil
	}
	r := m.readers[id]
	if r == nil {
		r = &reader{Meters: m, id: id, meter: meter}
		r.soon = m.group.Job(func(ctx context.Context) {
			r.readInTurn(ctx, false)
			async.Sleep(ctx, pace)
		})
		r.reading.Lock()
		r.afterwards = time.AfterFunc(writeLag, m.group.Job(r.readAfterwards).Trigger)
		r.reading.Unlock()
		m.readers[id] = r
	}
	return r
}
