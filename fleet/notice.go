package fleet

import (
	"fmt"
	"slices"
	"time"
)

// notify tells a session's Supervisor, live or not, of the state that the session has just entered.
// It is part of the change that records the state, which is why each event has exactly one notice.
func (f *Fleet) notify(s *Session, now time.Time) {
	if s.Supervisor == "" {
		return
	}
	if f.Inbox(s.Supervisor).full() {
		// A notice is never refused. It takes the place of the oldest on the same session.
		inbox := f.editInbox(s.Supervisor)
		if i := slices.IndexFunc(inbox.Unread, func(m Mail) bool { return m.From == s.ID && m.Kind != Message && m.Kind != Report }); i >= 0 {
			inbox.Unread = slices.Delete(inbox.Unread, i, i+1)
		}
	}
	s.Notice = f.post(s.Supervisor, s.ID, MailKind(s.State), s.noticeText(), now).ID
}

func (s *Session) noticeText() string {
	if s.LastWords != "" && s.Detail != "" && s.State.Ended() {
		return s.Detail + "\n" + s.LastWords
	} else if s.Detail == "" && s.State != Blocked {
		return s.LastWords
	}
	return s.Detail
}

// amend rewrites the notice of the session's present state, or with nil drops it, if it is unread.
func (f *Fleet) amend(s *Session, text *string) {
	i := slices.IndexFunc(f.Inbox(s.Supervisor).Unread, func(m Mail) bool { return m.ID == s.Notice })
	if i < 0 {
		return
	}
	if inbox := f.editInbox(s.Supervisor); text == nil {
		inbox.Unread = slices.Delete(inbox.Unread, i, i+1)
	} else {
		inbox.Unread[i].Text = *text
	}
}

// teamWorks reports whether results are still to come to a session from below.
func (f *Fleet) teamWorks(id SessionID) bool {
	for _, s := range f.Sessions {
		if s.Supervisor == id && (s.State == Starting || s.State == Working || s.State == Waiting && f.teamWorks(s.ID)) {
			return true
		}
	}
	return false
}

// Report sends a session's own account to its Supervisor, in place of that turn's notice.
func (f *Fleet) Report(id SessionID, text string, now time.Time) (Delivery, error) {
	if s := f.Sessions[id]; s.Supervisor == "" {
		return Delivery{}, fmt.Errorf("session %s has no Supervisor to report to: it answers to the person, so say it in your answer", s)
	} else if err := f.checkMail(s.Supervisor, Report, text); err != nil {
		return Delivery{}, err
	}
	s := edit(f.Sessions, id)
	if turnOver := s.State == Waiting && s.TurnDue.IsZero(); turnOver {
		f.amend(s, nil)
	} else {
		s.HasReported = true
	}
	f.log(s.Mission, s, Reported, text, now)
	return Delivery{s.Supervisor, f.post(s.Supervisor, id, Report, text, now)}, nil
}

// brief brings a session's new Supervisor up to date: with what the old one had not read, or else
// with a notice if the session needs input, since it is about to stop asking the person.
func (f *Fleet) brief(s *Session, old SessionID, now time.Time) {
	about := func(m Mail) bool { return m.From == s.ID }
	moved := slices.DeleteFunc(slices.Clone(f.Inbox(old).Unread), func(m Mail) bool { return !about(m) })
	if len(moved) == 0 {
		if s.State.NeedsInput() {
			f.notify(s, now)
		}
		return
	}
	from, to := f.editInbox(old), f.editInbox(s.Supervisor)
	from.Unread = slices.DeleteFunc(from.Unread, about)
	to.Unread, to.Fresh = append(to.Unread, moved...), true
}
