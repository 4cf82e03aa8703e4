package fleet

import (
	"slices"
	"time"
)

// Crew is the sessions that are on a mission, with those whose places they have taken.
func (f *Fleet) Crew(id MissionID) []*Session {
	return slices.DeleteFunc(f.Roster(), func(s *Session) bool { return f.current(s).Mission != id })
}

// Finish completes a mission, and marks its sessions to be stopped, all but the caller. Those of other
// missions that answered to them go to the nearest Supervisor that stays. Reviews that would stall are cancelled.
func (f *Fleet) Finish(id MissionID, caller SessionID, now time.Time) error {
	if err := f.MoveMission(id, Complete, caller, now); err != nil {
		return err
	}
	crew := slices.DeleteFunc(f.Crew(id), func(s *Session) bool { return s.ID == caller })
	f.RequestGroupStop(crew, caller, "its mission is finished")
	for _, s := range crew {
		if s.Update.Due && !s.Updating() {
			edit(f.Sessions, s.ID).Update = BaseUpdate{}
		}
		if r := f.OpenReview(s); r != nil && r.Reached != Approved && !f.inLandingQueue(s) {
			f.advance(r.ID, Cancelled, now)
		}
	}
	for _, s := range f.Roster() {
		above := f.Sessions[s.Supervisor]
		if !s.Live() || s.Stopping || above == nil || !above.Stopping || above.Mission != id {
			continue
		}
		for above != nil && f.checkSupervisor(above.ID) != nil {
			above = f.Sessions[above.Supervisor]
		}
		var heir SessionID
		if above != nil {
			heir = above.ID
		}
		_ = f.Supervise(s.ID, heir, now) // The heir is live, and was above it already.
	}
	return nil
}

// WhyStays says what keeps a session of a finished mission, whatever its worktree holds, or nothing.
func (f *Fleet) WhyStays(s *Session, caller SessionID) string {
	switch {
	case s.ID == caller:
		return "it runs this command"
	case f.inLandingQueue(s):
		return "its work is in the landing queue"
	case s.Updating():
		return "its branch is being updated"
	case s.Live() && !s.Stopping:
		return "it is still running"
	}
	for _, job := range f.Landings {
		if author := f.Sessions[job.Session]; job.State.Open() && author != nil {
			if base := f.BaseOf(f.Worktrees[author.Worktree]); base != nil && base.ID == s.Worktree {
				return "work is being landed on its branch"
			}
		}
	}
	return ""
}

// BaseOf is the worktree whose branch another's work is for, or nil.
func (f *Fleet) BaseOf(w *Worktree) *Worktree {
	for _, other := range f.Worktrees {
		if w != nil && other.ID != w.ID && other.GitDir == w.GitDir && other.Branch != "" && other.Branch == w.Target() {
			return other
		}
	}
	return nil
}

// finished reports whether a session has ended with its mission complete, so that what it leaves is no news.
func (f *Fleet) finished(s *Session) bool {
	m := f.Missions[s.Mission]
	return m != nil && m.State == Complete && (!s.Live() || s.Stopping)
}
