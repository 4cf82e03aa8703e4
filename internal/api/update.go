package api

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"director/fleet"
)

// Update turns one snapshot into the next.
type Update struct {
	Changed []Session         `json:"changed,omitempty"`
	Removed []fleet.SessionID `json:"removed,omitempty"`
	// Missions, Runs, Landings and Warnings are all of them, or nil if none changed.
	Missions []Mission `json:"missions,omitzero"`
	Runs     []Run     `json:"runs,omitzero"`
	Landings []Landing `json:"landings,omitzero"`
	Warnings []string  `json:"warnings,omitzero"`
	Spending *Spending `json:"spending,omitempty"`
}

// Diff returns the update that turns old into next.
func Diff(old, next Snapshot) Update {
	var u Update
	gone := old.byID()
	for i := range next.Sessions {
		s := &next.Sessions[i]
		if was := gone[s.ID]; was == nil || *was != *s {
			u.Changed = append(u.Changed, *s)
		}
		delete(gone, s.ID)
	}
	u.Removed = slices.Sorted(maps.Keys(gone))
	if !reflect.DeepEqual(old.Missions, next.Missions) {
		u.Missions = next.Missions
	}
	if !reflect.DeepEqual(old.Runs, next.Runs) {
		u.Runs = next.Runs
	}
	if !slices.Equal(old.Landings, next.Landings) {
		u.Landings = next.Landings
	}
	if !slices.Equal(old.Warnings, next.Warnings) {
		u.Warnings = next.Warnings
	}
	if !reflect.DeepEqual(old.Spending, next.Spending) {
		u.Spending = &next.Spending
	}
	return u
}

// Empty reports whether the update changes nothing.
func (u Update) Empty() bool {
	return len(u.Changed) == 0 && len(u.Removed) == 0 && u.Missions == nil && u.Runs == nil && u.Landings == nil && u.Warnings == nil && u.Spending == nil
}

// Apply returns the updated snapshot, and leaves s as it was.
func (s Snapshot) Apply(u Update) Snapshot {
	sessions := s.byID()
	for i := range u.Changed {
		sessions[u.Changed[i].ID] = &u.Changed[i]
	}
	for _, id := range u.Removed {
		delete(sessions, id)
	}
	s.Sessions = slices.Grow([]Session(nil), len(sessions))
	for _, session := range slices.SortedFunc(maps.Values(sessions), func(a, b *Session) int { return cmp.Compare(a.Number, b.Number) }) {
		s.Sessions = append(s.Sessions, *session)
	}
	if u.Missions != nil {
		s.Missions = u.Missions
	}
	if u.Runs != nil {
		s.Runs = u.Runs
	}
	if u.Landings != nil {
		s.Landings = u.Landings
	}
	if u.Warnings != nil {
		s.Warnings = u.Warnings
	}
	if u.Spending != nil {
		s.Spending = *u.Spending
	}
	return s
}

// byID has pointers, since a session is large to copy.
func (s Snapshot) byID() map[fleet.SessionID]*Session {
	sessions := make(map[fleet.SessionID]*Session, len(s.Sessions))
	for i := range s.Sessions {
		sessions[s.Sessions[i].ID] = &s.Sessions[i]
	}
	return sessions
}

// Watch calls each with the fleet as it is, and again after every change. It returns when the
// context ends, the connection breaks or each fails.
func Watch(ctx context.Context, c *Client, each func(Snapshot) error) error {
	var snapshot Snapshot
	return Updates.Follow(ctx, c, None{}, func(u Update) error {
		snapshot = snapshot.Apply(u)
		return each(snapshot)
	})
}
