package fleet

import (
	"slices"
	"time"
)

// Aside is how far a turn has come that is only for a succession: the old session's note, or the
// successor's first answer. Nobody is told of it. It is empty once a turn of work has begun.
type Aside string

const (
	asideBegun Aside = "begun"
	asideOver  Aside = "over"
)

// fullPercent is a context that has no room for a note.
const fullPercent = 98

// AsideOver reports whether the session's last turn was for a succession, and has ended.
func (s *Session) AsideOver() bool { return s.Aside == asideOver }

// WhyNoNote says why a session cannot write a hand-over note, even once its turn is over, or nothing.
func (s *Session) WhyNoNote() string {
	switch {
	case !s.Live():
		return "it had ended"
	case !s.IsAgent():
		return "it is no agent"
	case s.Paused():
		return "it was paused"
	case s.State == Blocked:
		return "a dialog was open"
	case s.Trouble != "":
		return "it was in trouble (" + string(s.Trouble) + ")"
	case s.Context.Known && s.Context.Percent >= fullPercent:
		return "its context was full"
	case s.State == Ready && s.TurnDue.IsZero():
		return "it had had no turn"
	}
	return ""
}

// RequestNote puts the request for a hand-over note ahead of a leaving session's prompts. It reports
// false while a turn, or the typing of a prompt, is under way.
func (f *Fleet) RequestNote(id SessionID, prompt PromptID, text string) bool {
	s, queued := f.Sessions[id], f.Queued(id)
	if s == nil || !s.Succession.Leaving || !s.AtPrompt() || len(queued) > 0 && queued[0].Begun != "" && queued[0].Begun == s.Process.Launch {
		return false
	}
	f.setQueue(id, slices.Insert(slices.Clone(queued), 0, Prompt{ID: prompt, Text: text, Guest: s.Process.Guest, ForNote: true}))
	return true
}

// WithdrawNoteRequest takes the request back, unless some of it has been typed.
func (f *Fleet) WithdrawNoteRequest(id SessionID) {
	if i := slices.IndexFunc(f.Queued(id), func(p Prompt) bool { return p.ForNote && p.Begun == "" }); i >= 0 {
		f.Dequeue(id, f.Queued(id)[i].ID)
	}
}

// followAside takes the place of all that follows from a new status, and reports false if that is work instead.
func (f *Fleet) followAside(s, was *Session, now time.Time) bool {
	switch busy := s.State == Working || s.State == Blocked; {
	case s.Aside == "":
		return false
	case s.Aside == asideOver && busy && !s.onTrial():
		s.Aside = ""
		return false
	case busy:
		s.Aside, s.InTurn, s.TurnDue = asideBegun, s.InTurn || s.State == Working, time.Time{}
		if s.State == Blocked && was.State != Blocked && !s.InSuccession() {
			f.notify(s, now)
		}
	case was.InTurn || s.Answer != "" && s.Answer != was.Answer || s.Trouble != "":
		s.Aside, s.InTurn, s.TurnDue = asideOver, false, time.Time{}
	}
	if s.State == Waiting && !s.HadTurn {
		s.State = Ready
	}
	return true
}

func (s *Session) keepsForSuccessor(p Prompt) bool { return s.Succession.Leaving && !p.ForNote }
