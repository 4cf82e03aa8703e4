package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// notify tells a session's Supervisor, live or not, of the state that the session has just entered.
// It is part of the change that records the state, which is why each event has exactly one notice.
func (f *Fleet) notify(s *Session, now time.Time) {
	if s.Untold = s.Untold && s.State == Blocked; s.Supervisor == "" {
		return
	}
	if f.Inbox(s.Supervisor).full() {
		// A notice is never refused. It takes the place of the oldest on the same session.
		inbox := f.editInbox(s.Supervisor)
		if i := slices.IndexFunc(inbox.Unread, func(m Mail) bool { return m.From == s.ID && m.Kind.isNotice() }); i >= 0 {
			inbox.Unread = slices.Delete(inbox.Unread, i, i+1)
		}
	}
	s.Notice = f.post(s.Supervisor, s.ID, s.noticeKind(), s.noticeText(), now).ID
}

func (s *Session) noticeKind() MailKind {
	switch {
	case s.Trouble != "" && s.State != Blocked:
		return MailKind(s.Trouble)
	case s.State == Ready:
		return NoticeWaiting
	}
	return MailKind(s.State)
}

func (s *Session) noticeText() string {
	switch {
	case s.State == Blocked:
		return s.Detail
	case s.State.Ended():
		return joinLines(s.Detail, s.LastWords)
	case s.limited():
		return joinLines(s.Detail, "It is paused until "+s.Pause.Until.UTC().Format(time.RFC3339)+", and then goes on by itself.")
	case s.CutOff:
		return "Its turn was cut off by a restart."
	case s.held():
		return joinLines(cmp.Or(s.Answer, s.Detail, s.LastWords), "(It is "+s.whyPaused()+".)")
	case s.Background > 0:
		return joinLines(cmp.Or(s.Answer, s.Detail, s.LastWords), fmt.Sprintf("(Jobs still running in its background: %d.)", s.Background))
	}
	return cmp.Or(s.Answer, s.Detail, s.LastWords)
}

func joinLines(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n" + second
}

// bothEnds cuts the middle out of an answer that would not fit in a notice.
func (s *Session) bothEnds(answer string) string {
	const kept = maxTextBytes/2 - 200
	if len(answer) <= 2*kept+300 {
		return answer
	}
	return fmt.Sprintf("%s\n\n[%d bytes are left out here. `director session output %d` prints the whole answer.]\n\n%s",
		strings.ToValidUTF8(answer[:kept], ""), len(answer)-2*kept, s.Number, strings.ToValidUTF8(answer[len(answer)-kept:], ""))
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

// addToLastNotice adds a line to the latest notice about a session, if that is unread.
func (f *Fleet) addToLastNotice(s *Session, line string) {
	for i, m := range slices.Backward(f.Inbox(s.Supervisor).Unread) {
		if m.From == s.ID && m.Kind.isNotice() {
			f.editInbox(s.Supervisor).Unread[i].Text = joinLines(m.Text, line)
			return
		}
	}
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
		s.Untold = false
		if s.Trouble == "" {
			f.amend(s, nil)
		}
	} else {
		s.HasReported = true
	}
	f.log(s.Mission, s, Reported, text, now)
	return Delivery{s.Supervisor, f.post(s.Supervisor, id, Report, text, now)}, nil
}

// brief brings a session's new Supervisor up to date: with what the old one had not read, and with
// what else the session waits for, since it is about to stop asking the person.
func (f *Fleet) brief(s *Session, old SessionID, now time.Time) {
	about := func(m Mail) bool { return m.From == s.ID }
	moved := slices.DeleteFunc(slices.Clone(f.Inbox(old).Unread), func(m Mail) bool { return !about(m) })
	if len(moved) > 0 {
		from, to := f.editInbox(old), f.editInbox(s.Supervisor)
		from.Unread = slices.DeleteFunc(from.Unread, about)
		to.Unread, to.Fresh = append(to.Unread, moved...), true
	}
	has := func(kind MailKind) bool {
		return slices.ContainsFunc(moved, func(m Mail) bool { return m.Kind == kind })
	}
	if s.Raise.Text != "" && !has(Raised) {
		f.post(s.Supervisor, s.ID, Raised, s.Raise.Text, now)
	}
	s.HasReported = s.HasReported && has(Report)
	switch told := func(m Mail) bool { return m.ID == s.Notice }; {
	case slices.ContainsFunc(moved, told), s.State == Waiting && s.Notice == "" && !s.Untold && has(Report):
	case s.State == Blocked, s.State == Waiting && !s.Service, s.Trouble != "":
		f.notify(s, now)
	case s.State != Working && s.HadTurn && !s.Service:
		s.Untold = true // It is told once it is back at its prompt.
	}
}
