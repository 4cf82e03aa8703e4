package ledger

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"sync"

	"director/fleet"
	"director/internal/api"
)

// Topic is what a warning is about. There is at most one warning on each.
type Topic string

const (
	aboutDisk     Topic = "disk"
	aboutRecovery Topic = "recovery"
)

// State is the fleet as it was published. It never changes.
type State struct {
	*fleet.Fleet
	// Snapshot is the fleet as clients see it. It is worked out once, when first asked for.
	Snapshot func() api.Snapshot

	warnings map[Topic]string
	outdated chan struct{}
}

func newState(f *fleet.Fleet, warnings map[Topic]string) *State {
	return &State{
		Fleet: f, warnings: warnings, outdated: make(chan struct{}),
		Snapshot: sync.OnceValue(func() api.Snapshot { return api.SnapshotOf(f, slices.Collect(maps.Values(warnings))...) }),
	}
}

// Outdated is closed when the next state is published.
func (s *State) Outdated() <-chan struct{} { return s.outdated }

// Recovered reports whether this daemon found the database damaged, so that its records may be old.
func (s *State) Recovered() bool { return s.warnings[aboutRecovery] != "" }

// SessionView is a session as clients see it, or the zero value if there is none.
func (s *State) SessionView(id fleet.SessionID) api.Session {
	session := s.Sessions[id]
	if session == nil {
		return api.Session{}
	}
	views := s.Snapshot().Sessions
	i, _ := slices.BinarySearchFunc(views, session.Number, func(v api.Session, number int) int { return cmp.Compare(v.Number, number) })
	return views[i]
}

// MissionView is a mission as clients see it. The mission must exist.
func (s *State) MissionView(id fleet.MissionID) api.Mission {
	views := s.Snapshot().Missions
	return views[slices.IndexFunc(views, func(v api.Mission) bool { return v.ID == id })]
}

// Now is the latest state.
func (l *Ledger) Now() *State { return l.latest.Load() }

// States yields the state as it is, and again after changes, until the context ends. A slow reader
// skips to the latest.
func (l *Ledger) States(ctx context.Context) iter.Seq[*State] {
	return func(yield func(*State) bool) {
		for state := l.Now(); yield(state); state = l.Now() {
			select {
			case <-state.outdated:
			case <-ctx.Done():
				return
			}
		}
	}
}

// Warn shows a warning to every client, or withdraws it if it is empty.
func (l *Ledger) Warn(about Topic, warning string) { l.publish(nil, about, warning) }

// publish keeps the latest fleet if f is nil.
func (l *Ledger) publish(f *fleet.Fleet, about Topic, warning string) *State {
	l.publishing.Lock()
	defer l.publishing.Unlock()
	was := l.Now()
	f = cmp.Or(f, was.Fleet)
	if f == was.Fleet && was.warnings[about] == warning {
		return was
	}
	warnings := maps.Clone(was.warnings)
	warnings[about] = warning
	if warning == "" {
		delete(warnings, about)
	}
	state := newState(f, warnings)
	l.latest.Store(state)
	close(was.outdated)
	return state
}

// sameRecords compares pointers, since a fleet replaces a record to change it.
func sameRecords(a, b *fleet.Fleet) bool {
	return a.LastNumber == b.LastNumber && a.Policy == b.Policy &&
		maps.Equal(a.Sessions, b.Sessions) && maps.Equal(a.Missions, b.Missions) && maps.Equal(a.Inboxes, b.Inboxes) &&
		maps.Equal(a.Queues, b.Queues) && maps.Equal(a.Runs, b.Runs) && maps.Equal(a.Worktrees, b.Worktrees) && maps.Equal(a.Trusted, b.Trusted) &&
		maps.Equal(a.Landings, b.Landings) && maps.Equal(a.Spending, b.Spending) && maps.Equal(a.Meters, b.Meters) && maps.Equal(a.Accounts, b.Accounts)
}
