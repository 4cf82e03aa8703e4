package fleet

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Raise is a session's word that it needs somebody, which holds until they reply. The tags are the stored format.
type Raise struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

// RaiseHand records that a session needs whoever it answers to: its Supervisor if it is a Worker, and
// otherwise the person. It takes the place of an earlier one.
func (f *Fleet) RaiseHand(id SessionID, text string, now time.Time) error {
	was := f.Sessions[id]
	switch err := checkText("raise", text); {
	case err != nil:
		return err
	case strings.TrimSpace(text) == "":
		return errors.New("a raise must say what is needed")
	case !was.Live():
		return fmt.Errorf("session %s has ended, and needs nothing", was)
	}
	if was.Supervisor != "" {
		if err := f.checkMail(was.Supervisor, Raised, text); err != nil {
			return err
		}
		f.post(was.Supervisor, id, Raised, text, now)
	}
	s := edit(f.Sessions, id)
	s.Raise = Raise{text, now}
	s.endSnooze()
	return nil
}

// Reply records that a session, or the person, has said something to a session. That ends a raise
// which was meant for them. A session ends its own in the same way.
func (f *Fleet) Reply(id, by SessionID) {
	s := f.Sessions[id]
	if s.Raise.Text != "" && (by == "" || by == id || f.isWorker(s) && f.answersTo(id, by)) {
		edit(f.Sessions, id).Raise = Raise{}
	}
}

// StartedByHand reports whether work that begins now is a new turn, or follows a question, and is none of Director's doing.
func (f *Fleet) StartedByHand(s *Session) bool {
	return s.AtPrompt() && !f.turnIsDue(s) || s.BlockedOn == Question
}
