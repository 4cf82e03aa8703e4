package fleet

import (
	"fmt"
	"time"
)

// CheckLand says whether a run may be landed now, and by this caller.
func (f *Fleet) CheckLand(r *Run, caller SessionID) error {
	switch {
	case caller != "":
		return fmt.Errorf("only the person lands run %s, and this runs in session %s: use the dashboard, or another terminal", r, f.Sessions[caller])
	case r.Reached != Approved:
		return f.wrongStage(r, "landed")
	}
	return nil
}

// BeginLanding records the person's word to land a commit, which must still be the approved one.
// From then on nothing else changes the run, and a daemon that finds it so finishes the landing.
func (f *Fleet) BeginLanding(id RunID, commit Commit, now time.Time) error {
	r := f.Runs[id]
	if r.Reached != Approved || r.Last().Commit != commit {
		return f.wrongStage(r, "landed")
	}
	f.advance(id, Landing, now)
	return nil
}

// EndLanding records how a landing went. The author of landed work has nothing more to ask.
func (f *Fleet) EndLanding(id RunID, failure error, now time.Time) {
	if failure != nil {
		f.advance(id, Approved, now).Trouble = failure.Error()
	} else if author := f.Sessions[f.advance(id, Landed, now).Author]; author != nil && author.AtPrompt() {
		_ = f.Snooze(author.ID, time.Time{})
	}
}
