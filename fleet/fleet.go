// Package fleet is Director's model: sessions, missions and every rule about them.
//
// It does no I/O and reads no clock. A method that returns an error has changed nothing.
package fleet

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Fleet is every session and mission.
//
// Its methods replace records and never modify them. So a clone is cheap, an old Fleet can be
// read while a new one is made, and two Fleets differ exactly where their pointers do.
type Fleet struct {
	Sessions  map[SessionID]*Session
	Missions  map[MissionID]*Mission
	Inboxes   map[SessionID]*Inbox
	Queues    map[SessionID]*Queue
	Runs      map[RunID]*Run
	Worktrees map[WorktreeID]*Worktree
	Landings  map[LandingID]*LandingJob
	Spending  map[SpanID]*Spending
	Meters    map[MeterID]*Meter
	Accounts  map[AccountID]*Account
	// Trusted is by the path of a repository's git folder.
	Trusted map[string]*Trust
	// LastNumber only grows, so that a number in a script never comes to mean another session.
	LastNumber int
	Policy     Policy
}

// Policy is the part of the rules that the user sets.
type Policy struct {
	RedWhenUnattended     bool
	RedOnWorkerPermission bool
	MayApprove            bool
	MaxSessions           int
	MaxDepth              int
	MaxWakesPerHour       int
	RedWhileLeading       bool
	// Escalate turns a session red for a Worker below it that needs the person.
	Escalate bool
	// TeamCommands lets agents start, prompt and stop their Workers unasked, up to MaxTeam live ones.
	TeamCommands bool
	MaxTeam      int
	// StallAfter is how long a turn may show no progress, or zero for any time.
	StallAfter time.Duration
	// ReservePercent is the share of an allowance past which Workers are paused, or zero for none.
	ReservePercent float64
}

// DefaultPolicy is the policy of a user who has set nothing.
func DefaultPolicy() Policy {
	return Policy{MaxSessions: 1000, MaxDepth: 8, MaxWakesPerHour: 60, Escalate: true, TeamCommands: true, MaxTeam: 8, StallAfter: 15 * time.Minute}
}

// New returns an empty fleet.
func New() *Fleet {
	return &Fleet{
		Sessions:  map[SessionID]*Session{},
		Missions:  map[MissionID]*Mission{},
		Inboxes:   map[SessionID]*Inbox{},
		Queues:    map[SessionID]*Queue{},
		Runs:      map[RunID]*Run{},
		Worktrees: map[WorktreeID]*Worktree{},
		Landings:  map[LandingID]*LandingJob{},
		Spending:  map[SpanID]*Spending{},
		Meters:    map[MeterID]*Meter{},
		Accounts:  map[AccountID]*Account{},
		Trusted:   map[string]*Trust{},
		Policy:    DefaultPolicy(),
	}
}

// Clone returns a fleet that can be changed without changing f.
func (f *Fleet) Clone() *Fleet {
	clone := *f
	clone.Sessions = maps.Clone(f.Sessions)
	clone.Missions = maps.Clone(f.Missions)
	clone.Inboxes = maps.Clone(f.Inboxes)
	clone.Queues = maps.Clone(f.Queues)
	clone.Runs = maps.Clone(f.Runs)
	clone.Worktrees = maps.Clone(f.Worktrees)
	clone.Landings = maps.Clone(f.Landings)
	clone.Spending = maps.Clone(f.Spending)
	clone.Meters = maps.Clone(f.Meters)
	clone.Accounts = maps.Clone(f.Accounts)
	clone.Trusted = maps.Clone(f.Trusted)
	return &clone
}

// Roster returns the sessions in the order in which they were spawned.
func (f *Fleet) Roster() []*Session {
	return slices.SortedFunc(maps.Values(f.Sessions), byNumber)
}

func byNumber(a, b *Session) int { return cmp.Compare(a.Number, b.Number) }

// Agenda returns the missions in the order in which they were created.
func (f *Fleet) Agenda() []*Mission {
	return slices.SortedFunc(maps.Values(f.Missions), func(a, b *Mission) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID))
	})
}

// edit replaces a record with a copy, and returns the copy for the caller to change.
func edit[ID comparable, Record any](records map[ID]*Record, id ID) *Record {
	record := *records[id]
	records[id] = &record
	return &record
}
