package fleet

import "fmt"

// Supervise puts a session under a Supervisor, or under nobody if that id is empty.
func (f *Fleet) Supervise(id, supervisor SessionID) error {
	if err := f.checkSupervisor(supervisor); err != nil {
		return err
	}
	s := f.Sessions[id]
	if id == supervisor {
		return fmt.Errorf("session %s cannot supervise itself: name another session, or none", s)
	}
	if f.answersTo(supervisor, id) {
		return fmt.Errorf("session %s already answers to %s, so this would make a ring: move it out first",
			f.Sessions[supervisor], s)
	}
	edit(f.Sessions, id).Supervisor = supervisor
	return nil
}

func (f *Fleet) checkSupervisor(id SessionID) error {
	if s := f.Sessions[id]; id != "" && !s.Live() {
		return fmt.Errorf("session %s has ended and cannot supervise: restart it, or name a live session", s)
	}
	return nil
}

// answersTo follows edges through ended sessions too, since a restart brings those edges back.
func (f *Fleet) answersTo(id, ancestor SessionID) bool {
	for s := f.Sessions[id]; s != nil; s = f.Sessions[s.Supervisor] {
		if s.Supervisor == ancestor {
			return true
		}
	}
	return false
}

// Reports returns the sessions that answer directly to the given one, ended ones included.
func (f *Fleet) Reports(id SessionID) []*Session {
	var reports []*Session
	for _, s := range f.Roster() {
		if s.Supervisor == id {
			reports = append(reports, s)
		}
	}
	return reports
}

// Team returns every session that answers to the given one, directly or not.
func (f *Fleet) Team(id SessionID) []*Session {
	reports := map[SessionID][]*Session{}
	for _, s := range f.Roster() {
		reports[s.Supervisor] = append(reports[s.Supervisor], s)
	}
	team := reports[id]
	for i := 0; i < len(team); i++ {
		team = append(team, reports[team[i].ID]...)
	}
	return team
}

// Fallout returns the sessions that would lose their slate, and so turn red whenever they need
// input, if the given session ended.
func (f *Fleet) Fallout(id SessionID) []*Session {
	var exposed []*Session
	for _, s := range f.Reports(id) {
		quiet := s.Declared == Worker && !f.Policy.RedWhenUnattended
		worker := s.Declared == Worker || s.Declared == ""
		if f.Sessions[id].Live() && s.Live() && worker && !quiet {
			exposed = append(exposed, s)
		}
	}
	return exposed
}
