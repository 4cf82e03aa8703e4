package fleet

import (
	"fmt"
	"time"
)

// Supervise puts a session under a Supervisor, or under nobody if that id is empty.
func (f *Fleet) Supervise(id, supervisor SessionID, now time.Time) error {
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
	if s.Supervisor != supervisor {
		moved := edit(f.Sessions, id)
		moved.Supervisor = supervisor
		if supervisor != "" {
			f.brief(moved, s.Supervisor, now)
		}
	}
	return nil
}

// HandOver puts all of a session's direct reports under its heir, or under nobody if that id is
// empty. An heir from within the team takes the session's own place.
func (f *Fleet) HandOver(id, heir SessionID, now time.Time) error {
	if id == heir {
		return fmt.Errorf("session %s cannot take over its own team: name another session, or none", f.Sessions[id])
	}
	if err := f.checkSupervisor(heir); err != nil {
		return err
	}
	if f.answersTo(heir, id) {
		above := f.Sessions[id].Supervisor
		if f.checkSupervisor(above) != nil {
			above = ""
		}
		_ = f.Supervise(heir, above, now)
	}
	// The heir is live and outside the team by now, so none of these is refused.
	for _, s := range f.reports(id) {
		_ = f.Supervise(s.ID, heir, now)
	}
	return nil
}

func (f *Fleet) checkSupervisor(id SessionID) error {
	switch s := f.Sessions[id]; {
	case id == "":
	case s == nil:
		return fmt.Errorf("session %s has been removed and cannot supervise: name a live session", id)
	case s.Successor != "":
		return f.checkNotSucceeded(s)
	case s.onTrial():
		return fmt.Errorf("session %s has not taken over yet and cannot supervise: wait for that", s)
	case !s.Live():
		return fmt.Errorf("session %s has ended and cannot supervise: restart it, or name a live session", s)
	case s.Stopping:
		return fmt.Errorf("session %s is being stopped and cannot supervise: name a live session", s)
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

// reports returns the sessions that answer directly to the given one, ended ones included.
func (f *Fleet) reports(id SessionID) []*Session {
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
	for _, s := range f.reports(id) {
		quiet := s.Declared == Worker && !f.Policy.RedWhenUnattended
		worker := s.Declared == Worker || s.Declared == ""
		if f.Sessions[id].Live() && s.Live() && worker && !quiet {
			exposed = append(exposed, s)
		}
	}
	return exposed
}
