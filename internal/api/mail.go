package api

import (
	"slices"
	"time"

	"director/fleet"
)

// Mail is an item of an inbox. From is null for the person.
type Mail struct {
	ID       fleet.MailID    `json:"id"`
	From     fleet.SessionID `json:"from"`
	FromName string          `json:"from_name"`
	To       fleet.SessionID `json:"to"`
	Kind     fleet.MailKind  `json:"kind"`
	Text     string          `json:"text"`
	At       time.Time       `json:"at"`
	// Read means that it had been read before this request.
	Read bool `json:"read"`
}

// MailRequest sends text from the caller. To is a session reference or "all". A report has none.
type MailRequest struct {
	To   string `json:"to,omitempty"`
	Text string `json:"text"`
}

// InboxRequest asks for a session's unread mail. Only the session itself marks that read.
type InboxRequest struct {
	Session string `json:"session"`
	All     bool   `json:"all,omitempty"`
}

// FromDirector tells Director's own notices from the person's mail, as neither has a sender.
func (m Mail) FromDirector() bool {
	return m.From == "" && slices.Contains([]fleet.MailKind{fleet.NoticeBudget, fleet.NoticeSuccession, fleet.NoticeLanding, fleet.NoticeUpdate}, m.Kind)
}
