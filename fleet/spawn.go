package fleet

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Spawn asks for a new session.
type Spawn struct {
	ID SessionID
	// Name may be empty: the session is then named after DefaultName.
	Name        string
	DefaultName string
	// Unnamed is a session that is to show the gist of its first prompt.
	Unnamed  bool
	Declared Role
	// Caller is the session that asks, or empty for a person.
	Caller SessionID
	// Supervisor is a session reference or "none". Empty means the caller.
	Supervisor string
	// Mission is a mission reference or "none". Empty means the Supervisor's.
	Mission string
	Program Program
	Process Process
	Service bool
	// Succeeds is a session that is leaving, for which this one is tried.
	Succeeds SessionID
}

// Spawn adds a session, with its edges, declaration and mission in place from its first instant.
func (f *Fleet) Spawn(req Spawn, now time.Time) (*Session, error) {
	s := &Session{
		ID: req.ID, Number: f.LastNumber + 1, Created: now,
		Parent: req.Caller, Declared: req.Declared,
		Program: req.Program, Process: req.Process, Service: req.Service,
		Status: Status{State: Starting}, Since: now,
	}
	if req.Succeeds != "" {
		if err := f.putOnTrial(s, req.Succeeds); err != nil {
			return nil, err
		}
		f.Sessions[s.ID], f.LastNumber = s, s.Number
		return s, nil
	}
	s.Unnamed = req.Unnamed
	var err error
	if s.Name, err = checkName("session name", cmp.Or(req.Name, f.unusedName(req.DefaultName))); err != nil {
		return nil, err
	}
	if s.Supervisor, err = f.spawnSupervisor(req); err != nil {
		return nil, err
	}
	if s.Mission, err = f.spawnMission(req, s.Supervisor); err != nil {
		return nil, err
	}
	if parent := f.Sessions[req.Caller]; parent != nil {
		s.Depth = parent.Depth + 1
	}
	if s.Depth > f.Policy.MaxDepth {
		return nil, fmt.Errorf("sessions may spawn sessions only %d deep (limits.depth): do this work yourself, or ask the person",
			f.Policy.MaxDepth)
	}
	if err := cmp.Or(f.checkRoom(), f.checkSpending(s, req.Caller, now)); err != nil {
		return nil, err
	}
	f.Sessions[s.ID], f.LastNumber = s, s.Number
	f.log(s.Mission, s, Joined, "", now)
	return s, nil
}

func (f *Fleet) spawnSupervisor(req Spawn) (SessionID, error) {
	if req.Supervisor == "" {
		return req.Caller, f.checkSupervisor(req.Caller)
	}
	id, err := f.FindSessionOrNone(req.Supervisor, req.Caller)
	if err != nil {
		return "", err
	}
	return id, f.checkSupervisor(id)
}

func (f *Fleet) spawnMission(req Spawn, supervisor SessionID) (MissionID, error) {
	if isNone(req.Mission) {
		return "", nil
	}
	if req.Mission != "" {
		m, err := f.FindMission(req.Mission, req.Caller)
		if err != nil {
			return "", err
		}
		return m.ID, m.checkActive()
	}
	if s := f.Sessions[supervisor]; s != nil && s.Mission != "" && f.Missions[s.Mission].State == Active {
		return s.Mission, nil
	}
	return "", nil
}

func (f *Fleet) checkRoom() error {
	live := 0
	for _, s := range f.Sessions {
		if s.Live() && !s.onTrial() && s.Successor == "" {
			live++
		}
	}
	if live >= f.Policy.MaxSessions {
		return fmt.Errorf("the fleet has its limit of %d live sessions (limits.sessions): stop one first", f.Policy.MaxSessions)
	}
	return nil
}

// unusedName keeps default names apart, so that each can be used as a reference.
func (f *Fleet) unusedName(base string) string {
	name, taken := base, f.takenNames()
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	return name
}

// takenNames has every name and gist, in lower case.
func (f *Fleet) takenNames() map[string]bool {
	taken := make(map[string]bool, len(f.Sessions))
	for _, s := range f.Sessions {
		taken[strings.ToLower(s.Name)], taken[strings.ToLower(s.Title())] = true, true
	}
	return taken
}
