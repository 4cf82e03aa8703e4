package fleet

import (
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
}

// Observe records what a live session was seen doing, and tells its Supervisor what it should know.
// Ready stands for "at its prompt", which after the first turn is Waiting.
func (f *Fleet) Observe(id SessionID, seen Status, now time.Time) {
	was := f.Sessions[id]
	done := seen.State == Waiting
	if seen.State == Ready && was.HadTurn {
		seen.State = Waiting
	}
	if !was.Live() || seen == was.Status {
		return
	}
	s := edit(f.Sessions, id)
	s.Status = seen
	if seen.State == was.State && !anotherDialog(was.Status, seen) {
		if text := s.noticeText(); seen.Detail != was.Detail && seen.Detail != "" {
			f.amend(s, &text)
		}
		return
	}
	s.Since, s.Notice, s.LastWords = now, "", ""
	switch seen.State {
	case Working:
		if !was.InTurn && was.State != Starting {
			s.endSnooze()
		}
		s.HadTurn, s.InTurn, s.TurnDue, s.Program.Unused = true, true, time.Time{}, false
	case Blocked:
		s.TurnDue = time.Time{}
		f.notify(s, now)
	case Waiting:
		if done || was.InTurn {
			s.Turn = Turn{HadTurn: true}
			if !was.HasReported && s.Supervisor != "" && !f.teamWorks(id) {
				f.notify(s, now)
			}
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
		text := s.noticeText()
		f.amend(s, &text)
	}
}

// Remember keeps what the next daemon cannot learn from a live session's program.
func (f *Fleet) Remember(id SessionID, reported, conversation string) {
	if was := f.Sessions[id]; was.Live() && (was.Process.Reported != reported || was.Program.Conversation != conversation) {
		s := edit(f.Sessions, id)
		// One that replaces another between turns is new, as after /clear.
		if old := was.Program.Conversation; old != "" && !strings.HasPrefix(conversation, old) && !was.InTurn {
			s.Program.Unused = true
		}
		s.Process.Reported, s.Program.Conversation = reported, conversation
	}
}
