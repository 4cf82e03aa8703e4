package fleet

import (
	"slices"
	"time"
)

// Need is what a session waits for from somebody else. It is empty for one that goes on by itself.
type Need string

// The needs.
const (
	NeedDialog Need = "dialog"
	NeedRaise  Need = "raise"
	// NeedRun is a run that only the person can take further.
	NeedRun Need = "run"
	// NeedTrouble is an error, a stalled turn, or a prompt or a wake that does not go in.
	NeedTrouble Need = "trouble"
	NeedPrompt  Need = "prompt"
	NeedCrash   Need = "crash"
)

// Asks reports whether the need is a question, which comes before all others.
func (n Need) Asks() bool { return n == NeedDialog || n == NeedRaise }

// want is what a session waits for, whoever is to give it, and since when.
func (f *Fleet) want(s *Session) (Need, time.Time) {
	switch {
	case s.quietInSuccession() && s.Raise.Text != "":
		return NeedRaise, s.Raise.At
	case s.quietInSuccession():
		return "", time.Time{}
	case s.State == Blocked:
		return NeedDialog, s.Since
	case s.Live() && s.Raise.Text != "":
		return NeedRaise, s.Raise.At
	case s.State != Working && s.State != Starting && f.speaksForRun(s):
		return NeedRun, f.Runs[s.Run].Since
	case s.State == Crashed:
		return NeedCrash, s.Since
	case !s.Live() || s.limited():
		return "", time.Time{}
	case s.Overdue, s.Trouble != "" && !s.Continuing:
		return NeedTrouble, latest(s.Since, s.Troubled)
	case s.State == Waiting && !s.Service && !s.Continuing:
		return NeedPrompt, s.Since
	}
	return "", time.Time{}
}

// speaksForRun reports whether a session's run needs the person, and its row is the one to say so.
func (f *Fleet) speaksForRun(s *Session) bool {
	r := f.Runs[s.Run]
	if r == nil || !f.Stage(r).NeedsYou() {
		return false
	}
	if reviewer := r.Last().Reviewer; !f.live(r.Author) && f.live(reviewer) {
		return s.ID == reviewer
	}
	return s.ID == r.Author
}

// beyondSupervisors reports whether a Worker needs what no session above it may give.
func (f *Fleet) beyondSupervisors(s *Session, want Need) bool {
	if s.quietInSuccession() {
		return false
	}
	if s.BlockedOn == Auth || s.BlockedOn == Permission && !f.Policy.MayApprove || s.Overdue || s.State != Working && f.speaksForRun(s) {
		return true
	}
	inbox := f.Inbox(s.Supervisor)
	return want != "" && inbox.Limited && slices.ContainsFunc(inbox.Unread, func(m Mail) bool { return m.From == s.ID })
}

// holdsUp counts the open tasks that wait for one of each session's.
func (f *Fleet) holdsUp() map[SessionID]int {
	counts := map[SessionID]int{}
	for _, m := range f.Missions {
		if m.State != Active || len(m.After) == 0 {
			continue
		}
		for _, t := range m.Tasks {
			for _, earlier := range m.openBefore(t) {
				if earlier.Assignee != t.Assignee {
					counts[earlier.Assignee]++
				}
			}
		}
	}
	return counts
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
