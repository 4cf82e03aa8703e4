package fleet

import "time"

// Place is what a session could not be recovered without, and seldom changes.
type Place struct {
	Name         string
	Supervisor   SessionID
	Mission      MissionID
	Declared     Role
	Conversation string
}

// Place is the session's name, edges and conversation.
func (s *Session) Place() Place {
	return Place{s.Title(), s.Supervisor, s.Mission, s.Declared, s.Program.Conversation}
}

// Recover puts running sessions into a fleet that has lost them, or has older records of them.
// Their states are unknown, and links that would dangle or make a ring are dropped.
func (f *Fleet) Recover(found []Session, now time.Time) {
	taken := map[int]SessionID{}
	for id, s := range f.Sessions {
		taken[s.Number] = id
	}
	for _, s := range found {
		f.LastNumber = max(f.LastNumber, s.Number)
	}
	for _, s := range found {
		if owner := taken[s.Number]; owner != "" && owner != s.ID {
			f.LastNumber++
			s.Number = f.LastNumber
		}
		if f.Missions[s.Mission] == nil {
			s.Mission = ""
		}
		s.Status, s.Since, s.Process.Reported, s.Supervisor = Status{State: Starting}, now, "", ""
		s.Turn, s.Succession = Turn{HadTurn: s.HadTurn}, Succession{}
		f.Sessions[s.ID], taken[s.Number] = &s, s.ID
	}
	for _, s := range found {
		if f.Sessions[s.Supervisor] != nil && s.Supervisor != s.ID && !f.answersTo(s.Supervisor, s.ID) {
			edit(f.Sessions, s.ID).Supervisor = s.Supervisor
		}
	}
}
