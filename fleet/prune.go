package fleet

import (
	"fmt"
	"slices"
)

// WhyNotPruned says what is still wanted of an ended session, whatever its worktree holds, or nothing.
func (f *Fleet) WhyNotPruned(s *Session) string {
	if reason := f.WhyStays(s, ""); reason != "" {
		return reason
	}
	switch r := f.Runs[s.Run]; {
	case f.Spent(s):
		return ""
	case s.Lost:
		return "it was lost with its terminal, and can be restored"
	case f.OpenReview(s) != nil, r != nil && s.Seat == Reviewer:
		return fmt.Sprintf("its run %s has neither landed nor been cancelled", r)
	case len(f.Queued(s.ID)) > 0:
		return "a prompt is queued for it"
	case s.State == Crashed && s.CutOff:
		return "it crashed in the middle of a turn"
	}
	// A restart would give it its team back.
	team := f.Team(s.ID)
	if i := slices.IndexFunc(team, func(member *Session) bool { return member.Live() || member.Lost }); i >= 0 {
		return fmt.Sprintf("session %s of its team goes on", team[i])
	}
	return ""
}

// SpentReviewers is the Reviewers that have had their say in a run of which a session is the author.
func (f *Fleet) SpentReviewers(author SessionID) []*Session {
	return slices.DeleteFunc(f.Roster(), func(s *Session) bool { return !f.Spent(s) || f.Runs[s.Run].Author != author })
}
