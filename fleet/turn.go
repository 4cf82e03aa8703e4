package fleet

import (
	"cmp"
	"strings"
	"time"
)

// Turn is where a session stands in its round of prompt and answer. The tags are the stored format.
type Turn struct {
	HadTurn bool `json:"had_turn,omitempty"`
	// InTurn lasts through a turn's dialogs.
	InTurn bool `json:"in_turn,omitempty"`
	// TurnDue is set from a prompt's submission until its turn is seen, or this time at the latest.
	TurnDue     time.Time `json:"turn_due,omitzero"`
	HasReported bool      `json:"has_reported,omitempty"`
	// LastWords is the end of the screen, which stands for the answer of a program that gives none.
	LastWords string `json:"last_words,omitempty"`
	// Notice is what the Supervisor was sent about the present state.
	Notice MailID `json:"notice,omitempty"`
	// Untold means that the Supervisor has yet to hear that the last turn is over.
	Untold bool `json:"untold,omitempty"`
	// EndedOn is empty while the last turn's words are not known.
	EndedOn Closing `json:"ended_on,omitempty"`
	// Troubled is when the present trouble began.
	Troubled time.Time `json:"troubled,omitzero"`
	// CutOff is a turn that ended with its process. Continuing means that the agent is being told to go on.
	CutOff     bool `json:"cut_off,omitempty"`
	Continuing bool `json:"continuing,omitempty"`
	// DueSince is since when an agent has had a prompt or a wake on its way. Overdue means for too long.
	DueSince time.Time `json:"due_since,omitzero"`
	Overdue  bool      `json:"overdue,omitempty"`
	Aside    Aside     `json:"aside,omitempty"`
}

// outlastingProcess is what still holds of the turns once the session's process is gone.
func (s *Session) outlastingProcess() Turn {
	return Turn{HadTurn: s.HadTurn, EndedOn: s.EndedOn, Untold: s.Untold, CutOff: s.CutOff || s.InTurn && !s.limited() && s.IsAgent() && s.Aside == "" && s.Successor == ""}
}

// Observe records what a live session was seen doing, and tells its Supervisor what it should know.
// Ready stands for "at its prompt", which after the first turn is Waiting.
func (f *Fleet) Observe(id SessionID, seen Status, now time.Time) {
	was := f.Sessions[id]
	done := seen.State == Waiting
	if seen.State == Ready && was.HadTurn {
		seen.State = Waiting
	}
	seen.Answer = was.bothEnds(seen.Answer)
	if !was.Live() || seen == was.Status {
		return
	}
	s := edit(f.Sessions, id)
	s.Status = seen
	s.followLimit(now)
	if seen.Trouble != was.Trouble {
		s.Troubled = now
	}
	if f.followAside(s, was, now) {
		return
	}
	switch {
	case seen.State != was.State || anotherDialog(was.Status, seen):
		f.enterState(s, was, done, now)
	case seen.Trouble != was.Trouble && seen.State != Blocked, s.limited() && !was.limited():
		// The notice of an answer that was an error, or of a stall that has passed, is no longer true.
		if seen.Trouble != "" || was.Trouble == TroubleStalled {
			f.amend(s, nil)
		}
		if seen.Trouble != "" {
			f.notify(s, now)
		}
	case seen.Detail != "" || seen.Background != was.Background:
		text := s.noticeText()
		f.amend(s, &text)
	}
	if s.State == Waiting && seen.Detail != "" {
		s.EndedOn = closing(endsOnQuestion(cmp.Or(seen.Answer, seen.Detail)))
	}
}

// enterState follows a change of state. Done means that the program itself says that a turn is over.
func (f *Fleet) enterState(s, was *Session, done bool, now time.Time) {
	s.Since, s.Notice, s.LastWords = now, "", ""
	switch s.State {
	case Working:
		if !was.InTurn && was.State != Starting {
			s.endSnooze()
		}
		s.Turn, s.Program.Unused = Turn{HadTurn: true, InTurn: true, HasReported: s.HasReported, Troubled: s.Troubled}, false
		if s.IsAgent() {
			f.dropContinuation(s)
		}
		if s.Trouble != "" {
			f.notify(s, now)
		}
	case Blocked:
		s.TurnDue = time.Time{}
		f.notify(s, now)
	case Waiting:
		if !done && !was.InTurn {
			return
		}
		s.Turn = Turn{HadTurn: was.HadTurn || !s.UnknownScreen, Troubled: s.Troubled, CutOff: s.CutOff, Continuing: s.Continuing}
		s.Untold = !was.HasReported && !s.Service && s.Supervisor != ""
		if s.Trouble != "" || s.Untold && !f.chart().teamWorks(s.ID) {
			f.notify(s, now)
		}
	default:
	}
}

// anotherDialog tells a dialog that follows at once from a better description of the same one.
func anotherDialog(was, is Status) bool {
	return is.State == Blocked && is.Source == was.Source && was.Detail != "" && is.Detail != "" && is.Detail != was.Detail
}

// Overhear records the end of the screen of a session that waits, for the notice of that.
func (f *Fleet) Overhear(id SessionID, lastWords string) {
	if was := f.Sessions[id]; was.State == Waiting && lastWords != "" {
		s := edit(f.Sessions, id)
		s.LastWords = lastWords
		s.EndedOn = cmp.Or(s.EndedOn, closing(strings.ContainsAny(lastWords, questionMarks)))
		text := s.noticeText()
		f.amend(s, &text)
	}
}

// Remember keeps what the next daemon cannot learn from a live session's program.
func (f *Fleet) Remember(id SessionID, reported, conversation string) {
	if was := f.Sessions[id]; was.Live() && (was.Process.Reported != reported || was.Program.Conversation != conversation) {
		s := edit(f.Sessions, id)
		if old := was.Program.Conversation; old != "" && !strings.HasPrefix(conversation, old) && !strings.HasPrefix(old, conversation) {
			s.Program.leaveConversation()
			// One that replaces another between turns is new, as after /clear.
			s.Program.Unused = s.Program.Unused || !was.InTurn
		}
		s.Process.Reported, s.Program.Conversation = reported, conversation
	}
}
