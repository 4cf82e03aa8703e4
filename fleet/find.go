package fleet

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const maxCandidates = 8

// FindSession reads a reference: "self", a number, an id, an exact name or gist, or a unique id prefix,
// in that order and in any letter case.
func (f *Fleet) FindSession(ref string, caller SessionID) (*Session, error) {
	if s := f.Sessions[SessionID(ref)]; s != nil {
		return s, nil
	}
	lower := strings.ToLower(ref)
	if lower == "self" {
		if s := f.Sessions[caller]; s != nil {
			return s, nil
		}
		return nil, errors.New("this is not running inside a Director session: name a session")
	}
	found := firstMatches(f.Roster(),
		func(s *Session) bool { return strconv.Itoa(s.Number) == ref },
		func(s *Session) bool { return string(s.ID) == lower },
		func(s *Session) bool { return strings.EqualFold(s.Name, ref) },
		func(s *Session) bool { return strings.EqualFold(s.Title(), ref) },
		func(s *Session) bool { return ref != "" && strings.HasPrefix(string(s.ID), lower) },
	)
	return only(found, f.Roster(), "session", ref, "director session list")
}

// FindSessionOrNone reads a session reference, or "none", which gives the empty id.
func (f *Fleet) FindSessionOrNone(ref string, caller SessionID) (SessionID, error) {
	if isNone(ref) {
		return "", nil
	}
	s, err := f.FindSession(ref, caller)
	if err != nil {
		return "", err
	}
	return s.ID, nil
}

// FindMissionOrNone reads a mission reference, or "none", which gives the empty id.
func (f *Fleet) FindMissionOrNone(ref string, caller SessionID) (MissionID, error) {
	if isNone(ref) {
		return "", nil
	}
	m, err := f.FindMission(ref, caller)
	if err != nil {
		return "", err
	}
	return m.ID, nil
}

// FindMission reads a reference: an id, an exact name or a unique part of either, in any letter
// case, or "self" for the calling session's. A removed mission makes no other one ambiguous.
func (f *Fleet) FindMission(ref string, caller SessionID) (*Mission, error) {
	lower := strings.ToLower(ref)
	if s := f.Sessions[caller]; s != nil && lower == "self" {
		if s.Mission == "" {
			return nil, fmt.Errorf("session %s is on no mission: name one, or attach it with `director mission attach self MISSION`", s)
		}
		return f.Missions[s.Mission], nil
	}
	found := firstMatches(f.Agenda(),
		func(m *Mission) bool { return string(m.ID) == lower },
		func(m *Mission) bool { return strings.EqualFold(m.Name, ref) },
		func(m *Mission) bool {
			return ref != "" && (strings.Contains(string(m.ID), lower) || strings.Contains(strings.ToLower(m.Name), lower))
		},
	)
	if kept := firstMatches(found, func(m *Mission) bool { return m.State != Removed }); kept != nil {
		found = kept
	}
	return only(found, f.Agenda(), "mission", ref, "director mission list --all")
}

func isNone(ref string) bool { return strings.EqualFold(ref, "none") }

// firstMatches returns what passes the first test that anything passes.
func firstMatches[T any](all []T, tests ...func(T) bool) []T {
	for _, test := range tests {
		if found := slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !test(v) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// candidate is what a reference can mean.
type candidate interface {
	// candidate tells it from others of its name.
	candidate() string
	name() string
}

func (s *Session) name() string  { return s.Name }
func (m *Mission) name() string  { return m.Name }
func (r *Run) name() string      { return r.Name }
func (w *Worktree) name() string { return w.Branch }

func (s *Session) candidate() string {
	return fmt.Sprintf("%q (number %d, id %s)", s.Title(), s.Number, s.ID)
}
func (m *Mission) candidate() string { return fmt.Sprintf("%q (id %s)", m.Name, m.ID) }

func only[T candidate](found, all []T, noun, ref, listCommand string) (T, error) {
	var none T
	var names []string
	switch len(found) {
	case 0:
		for _, c := range all {
			names = append(names, c.name())
		}
		return none, fmt.Errorf("no %s matches %q%s: see `%s`", noun, ref, DidYouMean(ref, names), listCommand)
	case 1:
		return found[0], nil
	}
	for _, c := range found[:min(len(found), maxCandidates)] {
		names = append(names, c.candidate())
	}
	if more := len(found) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return none, fmt.Errorf("%s %q is ambiguous, so use an id: it matches %s", noun, ref, strings.Join(names, ", "))
}
