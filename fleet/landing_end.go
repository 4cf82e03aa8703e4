package fleet

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// NoticeLanding tells an author why its work did not land, and a Supervisor how its landing went. It has no sender.
const NoticeLanding MailKind = "landing"

// WorkError is a failure to land that the author can mend: a conflict, or a check that failed.
type WorkError struct {
	Reason string
	// Output is the end of what the check printed.
	Output string
}

func (e *WorkError) Error() string { return e.Reason }

// FinishLanding records how a landing went, unless it has been cancelled. All who are to hear of
// it are told in the same change, so exactly once.
func (f *Fleet) FinishLanding(id LandingID, failure error, now time.Time) {
	if j := f.Landings[id]; j == nil || !j.State.Open() {
		return
	} else if failure != nil {
		f.failLanding(id, LandingRefused, failure, now)
		return
	}
	j := edit(f.Landings, id)
	j.State, j.Since = LandingDone, now
	if j.To == "" {
		j.Reason = j.Target + " has this work already"
	} else if j.Squash && f.Worktrees[j.Worktree] != nil {
		edit(f.Worktrees, j.Worktree).Squashed = Squash{j.Work, j.To}
	}
	// In `session land worker lead`, the lead's landing is to take the Worker's work along.
	for _, next := range f.Landings {
		if j.To != "" && j.Into == "" && next.State == LandingQueued && next.Run == "" && next.GitDir == j.GitDir && next.Branch == j.Target && next.Work == j.From {
			edit(f.Landings, next.ID).Work = j.To
		}
	}
	if f.Runs[j.Run] != nil {
		f.EndLanding(j.Run, nil, now)
	}
	f.tellAsker(j, fmt.Sprintf("The work of %q has landed on your branch %s, and your files have it.", j.Name, j.Target), now)
}

func (f *Fleet) failLanding(id LandingID, state LandingState, failure error, now time.Time) {
	j := edit(f.Landings, id)
	j.State, j.Since, j.Reason, j.From, j.To, j.Remove = state, now, failure.Error(), "", "", false
	if f.Runs[j.Run] != nil {
		f.EndLanding(j.Run, failure, now)
	}
	news := fmt.Sprintf("The work of %q has not landed on your branch: %s.", j.Name, j.Reason)
	var fault *WorkError
	if errors.As(failure, &fault) {
		j.Output = fault.Output
		if author := f.AuthorOf(j); author != nil {
			f.post(author.ID, "", NoticeLanding, j.wordsForAuthor(), now)
			news += " It has been told."
		}
	}
	f.tellAsker(j, news, now)
}

func (j *LandingJob) wordsForAuthor() string {
	then := "say that it is ready to land"
	if j.Run != "" {
		then = "run `director workflow submit` again"
	}
	words := fmt.Sprintf("Your commit %s has not landed on %s: %s.\nMerge %[2]s into your branch, fix this, commit, and %[4]s.", j.Work.Short(), j.Target, j.Reason, then)
	if j.Output != "" {
		words += "\n\nThe output ended with:\n" + j.Output
	}
	return words
}

// tellAsker is for a Supervisor whose shell tool has given up on the command.
func (f *Fleet) tellAsker(j *LandingJob, news string, now time.Time) {
	if s := f.AskerOf(j); s != nil {
		j.Notice = f.post(s.ID, "", NoticeLanding, news, now).ID
	}
}

// AnswerLanding takes back the notice to a Supervisor that is still in its turn, as its command is about to say the same.
func (f *Fleet) AnswerLanding(id LandingID) {
	j := f.Landings[id]
	if j == nil {
		return
	}
	if s := f.AskerOf(j); s != nil && s.State == Working {
		inbox := f.editInbox(s.ID)
		inbox.Unread = slices.DeleteFunc(inbox.Unread, func(m Mail) bool { return m.ID == j.Notice })
	}
}

// CancelLanding takes a session's landing out of its queue. A session may cancel only one that it asked for.
func (f *Fleet) CancelLanding(id LandingID, caller SessionID, now time.Time) error {
	j := f.Landings[id]
	switch {
	case j == nil:
		return fmt.Errorf("there is no landing %s: see `director landing list`", id)
	case !j.State.Open():
		return fmt.Errorf("the landing of %s has ended, as %s: see `director landing list`", j.Branch, j.State)
	case caller != "" && (f.AskerOf(j) == nil || f.AskerOf(j).ID != caller):
		return fmt.Errorf("only the person, or the Supervisor that asked for it, cancels the landing of %s", j.Branch)
	case j.State == LandingMoving:
		return fmt.Errorf("it is too late to cancel, as %s is being moved to %s", j.Target, j.To.Short())
	}
	f.failLanding(id, LandingCancelled, errors.New("it was cancelled"), now)
	if caller != "" {
		f.AnswerLanding(id)
	}
	return nil
}

// FindLanding reads a reference to a landing: its id, or the session whose latest it is.
func (f *Fleet) FindLanding(ref string, caller SessionID) (*LandingJob, error) {
	if j := f.Landings[LandingID(ref)]; j != nil {
		return j, nil
	}
	s, err := f.FindSession(ref, caller)
	if err != nil {
		return nil, err
	} else if j := f.LandingOf(f.current(s).Worktree); j != nil {
		return j, nil
	}
	return nil, fmt.Errorf("session %s has no landing: see `director landing list`", s)
}

// NoteRemoval records whether the session of a landing was removed after it, or else why not.
func (f *Fleet) NoteRemoval(id LandingID, failure error) {
	j := edit(f.Landings, id)
	if j.Remove, j.Removed = false, failure == nil; failure != nil {
		j.Reason = "the session is kept: " + failure.Error()
	}
}
