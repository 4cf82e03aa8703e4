package fleet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// MailID names a piece of mail for good, whichever inbox it is moved to.
type MailID string

// MailKind is what a piece of mail is: something written, or the notice of an event.
type MailKind string

// The kinds of mail. The notice of a Trouble has that for its kind.
const (
	Message       MailKind = "message"
	Report        MailKind = "report"
	NoticeWaiting MailKind = "waiting"
	NoticeBlocked MailKind = "blocked"
	NoticeExited  MailKind = "exited"
	NoticeCrashed MailKind = "crashed"
	// NoticeUndelivered tells the sender of a prompt that it has not gone in.
	NoticeUndelivered MailKind = "undelivered"
	// Raised is a session's word that it needs somebody.
	Raised MailKind = "raised"
	// NoticeTask tells of a task that was assigned, can be started, or is done.
	NoticeTask MailKind = "task"
	// NoticeBudget tells a mission's lead how much of its budget is spent. It has no sender.
	NoticeBudget MailKind = "budget"
	// NoticeSuccession tells a session that the succession which it asked for has failed. It has no sender.
	NoticeSuccession MailKind = "succession"
)

// isNotice reports whether the mail is about its sender's state.
func (k MailKind) isNotice() bool {
	return k != Message && k != Report && k != Raised && k != NoticeTask && k != NoticeBudget && k != NoticeSuccession && k != NoticeCollision
}

// Mail is one item in an inbox. The tags are the stored format.
type Mail struct {
	ID MailID `json:"id"`
	// From is empty for the person.
	From SessionID `json:"from,omitempty"`
	// FromName outlasts the sender.
	FromName string    `json:"from_name,omitempty"`
	Kind     MailKind  `json:"kind"`
	Text     string    `json:"text,omitempty"`
	At       time.Time `json:"at"`
}

// Inbox is one session's mail, oldest first. The tags are the stored format.
type Inbox struct {
	Unread []Mail `json:"unread,omitempty"`
	Read   []Mail `json:"read,omitempty"`
	// Received counts all that ever arrived.
	Received int `json:"received"`
	// Fresh means that mail has come since the session was last woken.
	Fresh bool `json:"fresh,omitempty"`
	// Wakes is when the session was woken, within the last hour.
	Wakes []time.Time `json:"wakes,omitempty"`
	// Limited means that only the wake limit keeps the session from being woken.
	Limited bool `json:"limited,omitempty"`
}

const (
	maxUnread      = 1000
	maxUnreadBytes = 4 << 20
	maxRead        = 100
	maxReadBytes   = 256 << 10
)

// Inbox is a session's mail, which must not be changed.
func (f *Fleet) Inbox(id SessionID) Inbox {
	if inbox := f.Inboxes[id]; inbox != nil {
		return *inbox
	}
	return Inbox{}
}

func (f *Fleet) editInbox(id SessionID) *Inbox {
	inbox := f.Inbox(id)
	inbox.Unread = slices.Clone(inbox.Unread)
	f.Inboxes[id] = &inbox
	return &inbox
}

func (in Inbox) full() bool { return len(in.Unread) >= maxUnread || size(in.Unread) >= maxUnreadBytes }

func size(mail []Mail) (bytes int) {
	for _, m := range mail {
		bytes += len(m.Text)
	}
	return bytes
}

// post delivers mail whatever the inbox holds.
func (f *Fleet) post(to, from SessionID, kind MailKind, text string, now time.Time) Mail {
	inbox := f.editInbox(to)
	inbox.Received++
	m := Mail{ID: MailID(fmt.Sprintf("%s-%d", to, inbox.Received)), From: from, Kind: kind, Text: text, At: now}
	if sender := f.Sessions[from]; sender != nil {
		m.FromName = sender.Name
	}
	inbox.Unread, inbox.Fresh = append(inbox.Unread, m), true
	return m
}

func (f *Fleet) checkMail(to SessionID, kind MailKind, text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return fmt.Errorf("a %s cannot be empty", kind)
	case f.Inbox(to).full():
		return fmt.Errorf("the inbox of session %s is at its limit of %d unread items or 4 MiB: wait until it has read them", f.Sessions[to], maxUnread)
	}
	return checkText(string(kind), text)
}

// Delivery is a piece of mail and whose inbox it went to.
type Delivery struct {
	To SessionID
	Mail
}

// Send delivers a message from a session, or from the person, to a reference or to "all": the
// sender's live direct reports.
func (f *Fleet) Send(from SessionID, ref, text string, now time.Time) ([]Delivery, error) {
	recipients, err := f.recipients(from, ref)
	if err != nil {
		return nil, err
	}
	for _, s := range recipients {
		if err := f.checkMail(s.ID, Message, text); err != nil {
			return nil, err
		}
	}
	var sent []Delivery
	for _, s := range recipients {
		sent = append(sent, Delivery{s.ID, f.post(s.ID, from, Message, text, now)})
		f.Reply(s.ID, from)
	}
	return sent, nil
}

func (f *Fleet) recipients(from SessionID, ref string) ([]*Session, error) {
	if !strings.EqualFold(ref, "all") {
		s, err := f.FindSession(ref, from)
		if err != nil {
			return nil, err
		} else if s = f.current(s); !s.Live() {
			err = fmt.Errorf("session %s has ended and would read nothing: restart it first", s)
		}
		return []*Session{s}, err
	}
	if from == "" {
		return nil, errors.New(`"all" is the calling session's direct reports, and this is not running inside a session: name one`)
	}
	reports := slices.DeleteFunc(f.reports(from), func(s *Session) bool { return !s.Live() })
	if len(reports) == 0 {
		return nil, errors.New("this session supervises no live session: name one")
	}
	return reports, nil
}

// MarkRead empties a session's unread mail into what it has read, of which the oldest is dropped.
// One that is leaving may not get to act on it, so there it stays unread.
func (f *Fleet) MarkRead(id SessionID) {
	if len(f.Inbox(id).Unread) == 0 || f.Sessions[id].Succession.Leaving {
		return
	}
	inbox := f.editInbox(id)
	read := slices.Concat(inbox.Read, inbox.Unread)
	// What has just been read stays whole, in case the answer that carried it was lost.
	for len(read) > len(inbox.Unread) && (len(read) > maxRead || size(read) > maxReadBytes) {
		read = read[1:]
	}
	inbox.Read, inbox.Unread, inbox.Fresh, inbox.Limited = read, nil, false, false
}
