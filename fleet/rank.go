package fleet

import (
	"cmp"
	"slices"
)

func (f *Fleet) isWorker(s *Session) bool {
	return roleOf(s.Declared, f.live(s.Supervisor), 0) == Worker
}

// headOf is the session itself, or for a Worker the first above it that is none.
func (f *Fleet) headOf(s *Session) *Session {
	for f.isWorker(s) && f.live(s.Supervisor) {
		s = f.Sessions[s.Supervisor]
	}
	return s
}

// levelOf counts the Supervisors above a session.
func (f *Fleet) levelOf(s *Session) (level int) {
	for above := f.Sessions[s.Supervisor]; above != nil; above = f.Sessions[above.Supervisor] {
		level++
	}
	return level
}

// byRank orders sessions from the top down: by role, and then by level.
func (f *Fleet) byRank() func(a, b *Session) int {
	c := f.chart()
	rank := func(s *Session) int {
		return slices.Index([]Role{Architect, Manager, Standalone, Worker}, roleOf(s.Declared, f.live(s.Supervisor), len(c.liveReports[s.ID])))
	}
	return func(a, b *Session) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(f.levelOf(a), f.levelOf(b)), byNumber(a, b))
	}
}
