package fleet

import (
	"errors"
	"fmt"
)

// CheckLead says whether a caller may use the team commands at all.
func (f *Fleet) CheckLead(caller SessionID) error {
	switch s := f.Sessions[caller]; {
	case s == nil:
		return errors.New("the team commands act for the session that runs them, and this runs in none of this fleet: use `director session spawn`, `prompt` or `stop`")
	case s.Process.TeamCommands && !f.Policy.TeamCommands:
		// Its agent was told at launch not to ask, and cannot be told otherwise.
		return errors.New("supervision.team_commands has been turned off: use `director session spawn`, `prompt` or `stop`, which the person approves")
	}
	return nil
}

// FindTeamMember reads a reference to a session that the caller's team commands may reach.
func (f *Fleet) FindTeamMember(ref string, caller SessionID) (*Session, error) {
	if err := f.CheckLead(caller); err != nil {
		return nil, err
	}
	s, err := f.FindSession(ref, caller)
	if err != nil {
		return nil, err
	}
	switch s = f.current(s); {
	case !f.answersTo(s.ID, caller):
		return nil, fmt.Errorf("session %s does not answer to you, and the team commands reach only those that do: see `director session workers`", s)
	case !s.IsAgent():
		return nil, fmt.Errorf("session %s is a shell or a command, and the team commands reach only agents: use `director session prompt` or `stop`", s)
	}
	return s, nil
}

// CheckTeamSize refuses a team that a new Worker has made too large. A team is all the live Workers
// under one session that is no Worker, so Workers cannot multiply by spawning their own.
func (f *Fleet) CheckTeamSize(newcomer SessionID) error {
	lead := f.headOf(f.Sessions[newcomer])
	c, team := f.chart(), []*Session{lead}
	for i := 0; i < len(team); i++ {
		for _, s := range c.liveReports[team[i].ID] {
			if f.isWorker(s) {
				team = append(team, s)
			}
		}
	}
	if len(team)-1 > f.Policy.MaxTeam {
		return fmt.Errorf("the team of session %s has its limit of %d live Workers (limits.team): give one of them the work, or stop one first", lead, f.Policy.MaxTeam)
	}
	return nil
}
