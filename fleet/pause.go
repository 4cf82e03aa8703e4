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
}

// resumeDelay follows a reset. It allows for clocks that differ, and lets an agent go on by itself first.
const resumeDelay = 5 * time.Second

// Paused reports whether the session's prompts and wakes are held.
func (s *Session) Paused() bool { return s.Pause.Holds && s.Live() }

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
	p.Holds = false
}

// resumeAt is zero for a session that is not paused.
func (s *Session) resumeAt() time.Time {
	if !s.Paused() {
		return time.Time{}
	}
	return s.Pause.Until.Add(resumeDelay)
}

// resume ends a pause. An agent that is still in its turn tries again by itself.
func (f *Fleet) resume(id SessionID, now time.Time) {
	s := edit(f.Sessions, id)
	s.Pause.lift(now)
	if s.State != Working {
		f.tellToGoOn(s, "Director: your usage limit has reset. Continue where you left off.", now)
		f.wakeAgain(id)
	}
}

// Continue tells an agent whose turn was cut off to go on, before any other prompt. It reports whether it is such a one.
func (f *Fleet) Continue(id SessionID, now time.Time) bool {
	if s := f.Sessions[id]; !s.Live() || !s.CutOff || s.Paused() {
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
