package fleet

import (
	"fmt"
	"strings"
	"time"
)

// OpenReview is the reviewed run of which a session is the author, if that is still under way.
func (f *Fleet) OpenReview(s *Session) *Run {
	if r := f.Runs[s.Run]; r != nil && r.Author == s.ID && r.Review != nil && r.Reached.Open() {
		return r
	}
	return nil
}

// RequestReview puts a commit of a session's own up for review, in a new run unless it has an open one.
// The wish has the author, and all that a new run needs. Chosen means that its Review is not just the default.
func (f *Fleet) RequestReview(wish Run, chosen bool, caller SessionID, commit Commit, now time.Time) error {
	s := f.Sessions[wish.Author]
	w, err := f.OwnWorktree(s)
	if err != nil {
		return err
	} else if f.inLandingQueue(s) {
		return fmt.Errorf("the work of session %s is being landed: wait for that, or cancel it", s)
	} else if err := f.CheckBudget(s.Mission, caller, "start a Reviewer for it"); err != nil {
		return err
	}
	if r := f.OpenReview(s); r != nil {
		return f.reviewAgain(r, *wish.Review, chosen, caller, commit, now)
	}
	wish.Name, wish.Worktree, wish.Branch, wish.Target, wish.Unwoken = s.Title(), w.ID, w.Branch, w.BaseName(), !s.IsAgent()
	wish.Created, wish.Since, wish.Reached, wish.Rounds = now, now, Reviewing, []Round{{Commit: commit}}
	f.addRun(&wish, Author)
	return nil
}

// reviewAgain is a submission. The person's is never out of rounds, and may have another Reviewer.
func (f *Fleet) reviewAgain(r *Run, review Review, chosen bool, caller SessionID, commit Commit, now time.Time) error {
	if caller != "" {
		if chosen {
			return fmt.Errorf("run %s has its Reviewer and its rounds, which only the person changes: leave those flags out", r)
		}
		return f.Submit(r.ID, r.Author, commit, now)
	}
	if !chosen {
		review = *r.Review
	}
	review.Brief = r.Review.Brief
	if commit == r.Last().Commit && (!chosen || f.Stage(r) == Reviewing) {
		if chosen && (review.Agent != r.Review.Agent || review.Model != r.Review.Model) {
			return fmt.Errorf("%s is in review already: wait for the verdict, or stop its Reviewer first", commit.Short())
		}
		edit(f.Runs, r.ID).Review = &review
		if err := f.Submit(r.ID, "", commit, now); err != nil {
			f.Runs[r.ID] = r
			return err
		}
		return nil
	}
	review.Rounds = max(review.Rounds, len(r.Rounds)+1)
	r = f.advance(r.ID, Reviewing, now)
	r.Review, r.Rounds = &review, append(r.Rounds, Round{Commit: commit})
	return nil
}

// Assignment is what a session's mission says of its work, or nothing.
func (f *Fleet) Assignment(s *Session) string {
	m := f.Missions[s.Mission]
	if m == nil {
		return ""
	}
	var lines []string
	for _, t := range m.Tasks {
		if t.Assignee == s.ID {
			lines = append(lines, fmt.Sprintf("Task %d: %s", t.Number, t.Title))
		}
	}
	if m.Why != "" {
		lines = append(lines, fmt.Sprintf("It is part of the mission %q, whose why is: %s", m.Name, m.Why))
	}
	return strings.Join(lines, "\n")
}
