package fleet

import (
	"fmt"
	"time"
)

// Snooze quiets a session until its next turn, or until the given time if that is set and sooner.
func (f *Fleet) Snooze(id SessionID, until time.Time) error {
	if s := f.Sessions[id]; !s.Live() {
		return fmt.Errorf("session %s has ended, so there is nothing to snooze", s)
	}
	s := edit(f.Sessions, id)
	s.Snoozed, s.SnoozedUntil = true, until
	return nil
}

// Unsnooze ends a session's snooze.
func (f *Fleet) Unsnooze(id SessionID) { edit(f.Sessions, id).endSnooze() }

func (s *Session) endSnooze() { s.Snoozed, s.SnoozedUntil = false, time.Time{} }
