package fleet

import (
	"slices"
	"strconv"
	"time"
)

// Pause is the latest time that a usage limit has held a session. The tags are the stored format.
type Pause struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
	// Holds means that it is not over. It outlasts restarts.
	Holds bool `json:"holds,omitempty"`
	// NotBefore is set while others go on first, after this pause or after a Hold.
	NotBefore time.Time `json:"not_before,omitzero"`
}

const (
	// resumeDelay follows a reset. It allows for clocks that differ, and lets an agent go on by itself first.
	resumeDelay = 5 * time.Second
	// resumeGap lies between two sessions that go on, so that they do not all ask at once.
	resumeGap = 2 * time.Second
)

// Paused reports whether the session's prompts and wakes are held.
func (s *Session) Paused() bool { return s.limited() || s.held() }

// limited reports whether its agent is refused every request, so that even the person's prompts wait.
func (s *Session) limited() bool { return s.Pause.Holds && s.Live() }

// PausedBy is what holds the session longest, and until when. A budget has no end.
func (s *Session) PausedBy() (PauseCause, time.Time) {
	switch {
	case s.held() && (!s.limited() || s.Hold.Cause == ByBudget || s.Hold.Until.After(s.Pause.Until)):
		return s.Hold.Cause, s.Hold.Until
	case s.limited():
		return ByLimit, s.Pause.Until
	}
	return "", time.Time{}
}

// whyPaused is a clause for a paused session.
func (s *Session) whyPaused() string {
	switch cause, _ := s.PausedBy(); cause {
	case ByBudget:
		return "paused until the person raises its mission's budget"
	case ByReserve:
		return "paused until its allowance resets, as the rest of that is kept from Workers"
	default:
		return "paused until its usage limit resets"
	}
}

// followLimit pauses a session once for each reset. So one that is still refused after that is not tried for ever.
func (s *Session) followLimit(now time.Time) {
	switch limited := s.Trouble == TroubleUsageLimit; {
	case limited && !s.LimitResets.IsZero() && !s.LimitResets.Equal(s.Pause.Until):
		s.Pause = Pause{From: now, Until: s.LimitResets, Holds: true}
	case !limited && s.State == Working:
		s.Pause.lift(now)
	}
}

func (p *Pause) lift(now time.Time) {
	if p.Holds && now.Before(p.Until) {
		p.Until = now
	}
	p.Holds, p.NotBefore = false, time.Time{}
}

// resumeAt is zero for a session that waits for no reset.
func (s *Session) resumeAt() time.Time {
	switch {
	case s.limited():
		return latest(s.Pause.Until.Add(resumeDelay), s.Pause.NotBefore)
	case s.held() && s.Hold.Cause == ByReserve:
		return latest(s.Hold.Until.Add(resumeDelay), s.Pause.NotBefore)
	}
	return time.Time{}
}

// resumeInTurn lets sessions go on from the top down. Once one has something to do, the rest wait.
func (f *Fleet) resumeInTurn(due []*Session, now time.Time) {
	if len(due) > 1 {
		slices.SortFunc(due, f.byRank())
	}
	begun := false
	for _, s := range due {
		hasWork := s.limited() || f.hasPending(s)
		if begun && hasWork {
			edit(f.Sessions, s.ID).Pause.NotBefore = now.Add(resumeGap)
		} else {
			f.resume(s.ID, now)
		}
		begun = begun || hasWork
	}
}

// resume ends what a reset ends. An agent that is still in its turn tries again by itself.
func (f *Fleet) resume(id SessionID, now time.Time) {
	s := edit(f.Sessions, id)
	if s.Hold.Cause == ByReserve && !s.Hold.Until.After(now) {
		s.Hold.Holds = false
	}
	if s.limited() && s.State != Working {
		f.tellToGoOn(s, "Director: your usage limit has reset. Continue where you left off.", now)
		f.wakeAgain(id)
	}
	s.Pause.lift(now)
}

// Continue tells an agent whose turn was cut off to go on, before any other prompt. It reports whether it is such a one.
func (f *Fleet) Continue(id SessionID, now time.Time) bool {
	if s := f.Sessions[id]; !s.Live() || !s.CutOff || s.limited() {
		return false
	}
	f.addToLastNotice(f.Sessions[id], "It has been told to go on, and needs no prompt.")
	f.tellToGoOn(edit(f.Sessions, id), "Director: your turn was cut off by a restart. Check what you had done, and continue where you left off.", now)
	return true
}

func (f *Fleet) tellToGoOn(s *Session, text string, now time.Time) {
	s.Continuing = true
	queued := f.Queued(s.ID)
	if !s.TurnDue.IsZero() || slices.ContainsFunc(queued, func(p Prompt) bool { return p.Continues }) {
		return
	}
	place := 0
	if len(queued) > 0 && queued[0].Begun != "" {
		place = 1
	}
	prompt := Prompt{ID: PromptID(strconv.FormatInt(now.UnixNano(), 36)), Text: text, Guest: s.Program.Guest, Continues: true}
	f.setQueue(s.ID, slices.Insert(slices.Clone(queued), place, prompt))
}

// dropContinuation is for an agent that goes on without it, or has nothing to go on with.
func (f *Fleet) dropContinuation(s *Session) {
	if i := slices.IndexFunc(f.Queued(s.ID), func(p Prompt) bool { return p.Continues && p.Begun != s.Process.Launch }); i >= 0 {
		f.Dequeue(s.ID, f.Queued(s.ID)[i].ID)
	}
}
