package tui

import (
	"slices"
	"sync"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

// session is an api.Session with pointers in place of its ids.
type session struct {
	*api.Session
	// Name is its title. It hides the name in Session, which may be only a default.
	Name           string
	repositoryName string
	// names is the board's.
	names      lazyNames
	host       *host
	supervisor *session
	mission    *mission
	// run is nil unless the session is in one that is under way.
	run *run
	// redFor is the Workers of OnBehalfOf. spokenFor means that the session is one of another's.
	redFor    []*session
	spokenFor bool
}

func (s *session) live() bool { return !s.State.Ended() }

// shortName fits the name in a width, so that it still differs from the others.
func (s *session) shortName(width int) string { return s.names.shorten(s.Name, width) }

// lazyNames sorts the names only once one has to be shortened. It may be nil.
type lazyNames func() text.Names

func (names lazyNames) shorten(name string, width int) string {
	if names == nil || len(name) <= width {
		return name
	}
	return names().Shorten(name, width)
}

func (s *session) ref() api.SessionRef { return api.SessionRef{Session: string(s.ID)} }

// answersTo reports whether other is above s, however far.
func (s *session) answersTo(other *session) bool {
	// Count the steps, in case a faulty host sends a cycle.
	for above, steps := s.supervisor, len(s.host.snapshot.Sessions); above != nil && steps > 0; above, steps = above.supervisor, steps-1 {
		if above.ID == other.ID {
			return true
		}
	}
	return false
}

type mission struct {
	*api.Mission
	host *host
}

// progress is how many tasks are done, of how many.
func (m *mission) progress() (done, total int) {
	for _, task := range m.Tasks {
		if task.State == fleet.Done {
			done++
		}
	}
	return done, len(m.Tasks)
}

// run is one use of a workflow.
type run struct {
	*api.Run
	host *host
}

// board is the fleets of all hosts as one. It is never changed: a new one replaces it.
type board struct {
	sessions []*session
	missions []*mission
	runs     []*run
	byID     map[fleet.SessionID]*session
	tally    api.Tally
	figures  figureColumns
	// names has those of the sessions and the missions.
	names lazyNames
	// lost is the sessions that a reboot ended.
	lost []*session
	// cutOff is those whose turn was cut off, and that nobody meant to stop.
	cutOff []*session
	// waiting is those that wait for the person, the most urgent first.
	waiting []*session
}

func newBoard(hosts []*host) board {
	b := board{byID: map[fleet.SessionID]*session{}}
	b.names = sync.OnceValue(b.allNames)
	for _, h := range hosts {
		missions := map[fleet.MissionID]*mission{}
		for i := range h.snapshot.Missions {
			m := &mission{&h.snapshot.Missions[i], h}
			b.missions, missions[m.ID] = append(b.missions, m), m
		}
		runs := map[fleet.RunID]*run{}
		for i := range h.snapshot.Runs {
			r := &run{&h.snapshot.Runs[i], h}
			b.runs, runs[r.ID] = append(b.runs, r), r
		}
		sessions := make([]session, len(h.snapshot.Sessions))
		for i := range sessions {
			s := &sessions[i]
			s.Session, s.host = &h.snapshot.Sessions[i], h
			s.Name, s.names = s.Title(), b.names
			s.mission, s.run = missions[s.Mission], runs[s.Run]
			b.sessions, b.byID[s.ID] = append(b.sessions, s), s
		}
		for i := range sessions {
			b.link(&sessions[i])
		}
		nameRepositories(sessions)
	}
	b.lost = b.where(func(s *session) bool { return s.Lost })
	b.cutOff = b.where(func(s *session) bool { return s.CutOff && s.State != fleet.Exited })
	b.waiting = mostUrgentFirst(b.where((*session).waitsForPerson))
	b.tally = count(b.sessions, func(s *session) *session { return s })
	b.figures = measureFigures(b.sessions)
	return b
}

func (b *board) allNames() text.Names {
	names := make([]string, 0, len(b.sessions)+len(b.missions))
	for _, s := range b.sessions {
		names = append(names, s.Name)
	}
	for _, m := range b.missions {
		names = append(names, m.Name)
	}
	return text.NewNames(names)
}

// nameOf is a session's name now, or else the one that it had.
func (b board) nameOf(id fleet.SessionID, then string) string {
	if s := b.byID[id]; s != nil {
		return s.Name
	}
	return then
}

// link points a session to the others of its host that it names.
func (b board) link(s *session) {
	s.supervisor = b.byID[s.Supervisor]
	for _, id := range s.OnBehalfOf.All() {
		if worker := b.byID[id]; worker != nil {
			s.redFor, worker.spokenFor = append(s.redFor, worker), true
		}
	}
}

// mission is nil for one that is not on the board.
func (b board) mission(id fleet.MissionID) *mission {
	if i := slices.IndexFunc(b.missions, func(m *mission) bool { return m.ID == id }); i >= 0 {
		return b.missions[i]
	}
	return nil
}

func count[T any](items []T, sessionOf func(T) *session) (tally api.Tally) {
	for _, item := range items {
		tally.Add(sessionOf(item).Session)
	}
	return tally
}

// where returns the sessions that pass a test.
func (b board) where(test func(*session) bool) []*session {
	var passed []*session
	for _, s := range b.sessions {
		if test(s) {
			passed = append(passed, s)
		}
	}
	return passed
}

// team is all who answer to a session, directly or not.
func (b board) team(s *session) []*session {
	return b.where(func(other *session) bool { return other.answersTo(s) })
}

func (b board) activeMissions(h *host) []*mission {
	return slices.DeleteFunc(slices.Clone(b.missions), func(m *mission) bool { return m.host != h || m.State != fleet.Active })
}
