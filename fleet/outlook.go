package fleet

import "fmt"

// Outlook says where a run stands and what comes next, as a clause to follow the run's name.
func (f *Fleet) Outlook(r *Run) string {
	last, rounds := r.Last(), len(r.Rounds)
	switch f.Stage(r) {
	case Running:
		return "its session is running, and its workflow has no review"
	case Over:
		return "its session has ended"
	case Writing:
		if !f.live(r.Author) {
			return fmt.Sprintf("its author has ended, so restart that or run `director workflow submit %s`", r.ID)
		} else if rounds > 0 {
			return fmt.Sprintf("%s was rejected, and is back with its author", last.Commit.Short())
		}
		return "its author has not submitted yet"
	case Reviewing:
		return fmt.Sprintf("%s is in review, round %d of %d", last.Commit.Short(), rounds, r.Review.Rounds)
	case Stalled:
		return fmt.Sprintf("%s, and `director workflow submit %s` starts another", f.stall(r), r.ID)
	case Undecided:
		return fmt.Sprintf("its rounds of review are used up, so the person decides with `director workflow approve %s --commit %s`, `reject` or `cancel`", r.ID, last.Commit.Short())
	case Approved:
		if r.Trouble != "" {
			return fmt.Sprintf("%s is approved, but did not land (%s)", last.Commit.Short(), r.Trouble)
		} else if w := f.Worktrees[r.Worktree]; w != nil && w.Target() == "" {
			return fmt.Sprintf("%s is approved, but %s is no local branch: `director workflow cancel %s` closes the run", last.Commit.Short(), r.Target, r.ID)
		}
		return fmt.Sprintf("%s is approved, and `director workflow land %s` merges it into %s", last.Commit.Short(), r.ID, r.Target)
	case Landing:
		return fmt.Sprintf("%s is being merged into %s", last.Commit.Short(), r.Target)
	case Landed:
		return fmt.Sprintf("%s has landed on %s", last.Commit.Short(), r.Target)
	default:
		return "it was cancelled"
	}
}

func (f *Fleet) wrongStage(r *Run, verb string) error {
	return fmt.Errorf("run %s cannot be %s now: %s", r, verb, f.Outlook(r))
}

// explainSeat is the reason for a session's colour, where that lies with its run.
func (f *Fleet) explainSeat(s *Session, attention Attention) string {
	switch r := f.Runs[s.Run]; {
	case r == nil || s.State == Blocked || s.Raise.Text != "" || s.Trouble != "":
	case attention == AttentionSnoozed && f.Spent(s):
		return "Its review is over."
	case attention == AttentionSnoozed && r.Author == s.ID && r.Reached == Landed && s.SnoozedUntil.IsZero():
		return "Its work is done: " + f.Outlook(r) + "."
	case attention == AttentionSnoozed && f.hushed(s):
		return "Its run has snoozed it: " + f.Outlook(r) + "."
	case attention == NeedsYou && f.Stage(r).NeedsYou():
		return "Its run needs you: " + f.Outlook(r) + "."
	case attention == NeedsYou && s.Seat == Reviewer:
		return "It ended its turn with no verdict."
	}
	return ""
}
