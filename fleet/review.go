package fleet

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Review is how a run's work is reviewed. The tags are the stored format.
type Review struct {
	Agent AgentName `json:"agent"`
	Model Model     `json:"model,omitempty"`
	// Brief is the form of a reviewer's prompt.
	Brief string `json:"brief"`
	// Rounds is how many there may be before the person decides.
	Rounds int `json:"rounds"`
}

// Verdict is how a round ended. It is empty for one that has not.
type Verdict string

// The verdicts.
const (
	Approve Verdict = "approved"
	Reject  Verdict = "rejected"
)

// Round is one commit that was put up for review. The tags are the stored format.
type Round struct {
	Commit Commit `json:"commit"`
	// Reviewer is the latest of the Tries sessions that were started for it.
	Reviewer SessionID `json:"reviewer,omitempty"`
	Tries    int       `json:"tries,omitempty"`
	Verdict  Verdict   `json:"verdict,omitempty"`
	// ByPerson is a verdict that is not the reviewer's.
	ByPerson bool   `json:"by_person,omitempty"`
	Notes    string `json:"notes,omitempty"`
}

// Last is the latest round, or nothing.
func (r *Run) Last() Round {
	if len(r.Rounds) == 0 {
		return Round{}
	}
	return r.Rounds[len(r.Rounds)-1]
}

// Defects is all that was said against the commit that was last rejected: the reviewer's notes, and
// the person's.
func (r *Run) Defects() string {
	var commit Commit
	var notes []string
	for _, round := range r.Rounds {
		if round.Verdict == Reject {
			if round.Commit != commit {
				commit, notes = round.Commit, nil
			}
			notes = append(notes, round.Notes)
		}
	}
	return strings.Join(notes, "\n\n")
}

// CheckSubmit says whether a session, or the person, may put a run's work up for review.
func (f *Fleet) CheckSubmit(r *Run, caller SessionID) error {
	switch {
	case r.Review == nil || r.Reached == Landing || !r.Reached.Open():
		return f.wrongStage(r, "submitted")
	case caller != "" && caller != r.Author:
		return fmt.Errorf("only its author or the person submits run %s", r)
	}
	return nil
}

// Submit puts a commit up for review, in place of any that is in review or approved. The same
// commit again changes nothing, except that the person can so restart a stalled review.
func (f *Fleet) Submit(id RunID, caller SessionID, commit Commit, now time.Time) error {
	r := f.Runs[id]
	if err := f.CheckSubmit(r, caller); err != nil {
		return err
	}
	switch same := commit == r.Last().Commit; {
	case same && r.Reached == Writing:
		return fmt.Errorf("%s has been rejected: read why with `director message inbox --all`, and commit a fix", commit.Short())
	case same && caller == "" && f.Stage(r) == Stalled:
		r = f.advance(id, Reviewing, now)
		r.Rounds[len(r.Rounds)-1] = Round{Commit: commit}
	case same:
	case len(r.Rounds) < r.Review.Rounds:
		r = f.advance(id, Reviewing, now)
		r.Rounds = append(r.Rounds, Round{Commit: commit})
	default:
		r = f.advance(id, Undecided, now)
		if r.Last().Verdict == "" {
			r.Rounds = r.Rounds[:len(r.Rounds)-1]
		}
		r.Rounds = append(r.Rounds, Round{Commit: commit})
	}
	return nil
}

// CheckSeen refuses to act on a run whose latest commit is not the one that was seen, which may be
// given by the start of its name. The empty name fits any.
func (r *Run) CheckSeen(commit string) error {
	if last := r.Last().Commit; last != "" && !strings.HasPrefix(string(last), strings.ToLower(commit)) {
		return fmt.Errorf("run %s is at commit %s, and not at %s: look at that first, with `director session diff %s --commit %s`",
			r, last.Short(), Commit(commit).Short(), r.Author, last.Short())
	}
	return nil
}

// Judge records the verdict of a run's reviewer, or of the person. A rejection's notes go to the
// author in the same change, so exactly once.
func (f *Fleet) Judge(id RunID, caller SessionID, verdict Verdict, notes string, now time.Time) error {
	if err := f.checkJudge(f.Runs[id], caller, verdict, notes); err != nil {
		return err
	}
	r := f.advance(id, Approved, now)
	round := &r.Rounds[len(r.Rounds)-1]
	if round.Verdict != "" { // The person overrules, and the reviewer's word stays on record.
		r.Rounds = append(r.Rounds, Round{Commit: round.Commit})
		round = &r.Rounds[len(r.Rounds)-1]
	}
	round.Verdict, round.Notes, round.ByPerson = verdict, notes, caller == ""
	switch {
	case verdict == Approve:
	case caller != "" && len(r.Rounds) >= r.Review.Rounds:
		r.Reached = Undecided
	default:
		review := *r.Review
		review.Rounds = max(review.Rounds, len(r.Rounds)+1)
		r.Reached, r.Review = Writing, &review
		f.sendBack(r, caller, now)
	}
	return nil
}

func (f *Fleet) checkJudge(r *Run, caller SessionID, verdict Verdict, notes string) error {
	overrulable := r.Reached == Undecided || r.Reached == Approved && verdict == Reject
	switch {
	case caller == r.Author:
		return errors.New("an author never judges its own work: run `director workflow submit`, and wait for the reviewer")
	case caller != "" && caller != r.Last().Reviewer:
		return fmt.Errorf("only the reviewer of its latest commit, or the person, judges run %s", r)
	case r.Reached != Reviewing && (caller != "" || !overrulable):
		return f.wrongStage(r, string(verdict))
	case verdict == Reject && strings.TrimSpace(notes) == "":
		return errors.New("a rejection must name the defects")
	}
	return checkText("verdict", notes)
}

func (f *Fleet) sendBack(r *Run, from SessionID, now time.Time) {
	author := f.Sessions[r.Author]
	if author == nil {
		return
	}
	f.post(author.ID, from, Message, fmt.Sprintf("Commit %s was rejected. Fix this, commit, and run `director workflow submit` again.\n\n%s",
		r.Last().Commit.Short(), r.Defects()), now)
	if !r.Unwoken && !author.Snoozed && author.State != Blocked {
		// It is about to be woken, and should not turn red on the way.
		_ = f.Snooze(author.ID, now.Add(turnTimeout))
	}
}
