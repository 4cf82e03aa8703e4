package fleet

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

const maxReviewerTries = 3

// stall says why a run in review has no reviewer and will get none, or nothing. Only one that
// crashed is replaced: other ends were somebody's wish, or a reboot.
func (f *Fleet) stall(r *Run) string {
	last := r.Last()
	switch s := f.Sessions[last.Reviewer]; {
	case f.live(last.Reviewer):
		return ""
	case r.Trouble != "":
		return "no reviewer could be started (" + r.Trouble + ")"
	case last.Reviewer == "":
		return ""
	case s == nil || s.State == Exited || s.Lost:
		return "its reviewer ended with no verdict"
	case last.Tries >= maxReviewerTries:
		return fmt.Sprintf("%d reviewers have crashed", last.Tries)
	default:
		return ""
	}
}

// WantsReviewer reports whether a reviewer should be started now.
func (f *Fleet) WantsReviewer(r *Run) bool {
	return f.Stage(r) == Reviewing && !f.live(r.Last().Reviewer)
}

// ReviewerName is a name for the run's next reviewer that no session has.
func (f *Fleet) ReviewerName(r *Run) string {
	name := []rune("review: " + r.Name)
	return f.unusedName(string(name[:min(len(name), MaxNameChars-10)]))
}

// SeatReviewer makes a session that has just been spawned the reviewer of a commit, unless the run
// has moved on. A brief that cannot be its prompt is mailed to it.
func (f *Fleet) SeatReviewer(id RunID, reviewer SessionID, commit Commit, mailed string, now time.Time) error {
	if r := f.Runs[id]; r == nil || !f.WantsReviewer(r) || r.Last().Commit != commit {
		return errors.New("the run no longer wants this reviewer")
	}
	r := f.advance(id, Reviewing, f.Runs[id].Since)
	round := &r.Rounds[len(r.Rounds)-1]
	round.Reviewer, round.Tries = reviewer, round.Tries+1
	f.seat(reviewer, id, Reviewer)
	if mailed != "" {
		f.post(reviewer, "", Message, mailed, now)
	}
	return nil
}

// Stall records why no reviewer could be started for a commit, if that is still in review.
func (f *Fleet) Stall(id RunID, commit Commit, cause string, now time.Time) {
	if r := f.Runs[id]; r != nil && r.Reached == Reviewing && r.Last().Commit == commit {
		f.advance(id, Reviewing, now).Trouble = cause
	}
}

// Spent reports whether a session is a reviewer whose verdict is given, or no longer wanted. Where
// the author has ended, the last reviewer stays on to ask the person in its place.
func (f *Fleet) Spent(s *Session) bool {
	r := f.Runs[s.Run]
	if r == nil || s.Seat != Reviewer {
		return false
	}
	needed := r.Reached == Reviewing || r.Reached.NeedsYou() && !f.live(r.Author)
	return !needed || r.Last().Reviewer != s.ID
}

// HasJudged reports whether a reviewer has given its verdict.
func (f *Fleet) HasJudged(s *Session) bool {
	r := f.Runs[s.Run]
	return r != nil && slices.ContainsFunc(r.Rounds, func(round Round) bool { return round.Reviewer == s.ID && round.Verdict != "" && !round.ByPerson })
}

// Leftover reports whether a worktree is the copy of a reviewer that has ended for good.
func (f *Fleet) Leftover(w *Worktree) bool {
	s := f.Sessions[w.Session]
	return w.Scratch && s != nil && !s.Live() && f.Spent(s)
}
