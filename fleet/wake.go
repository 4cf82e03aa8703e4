package fleet

import (
	"slices"
	"time"
)

// WakeDue reports whether a session should be told of its mail: once for all of it, and only while
// it is at its prompt with nothing else on its way.
func (f *Fleet) WakeDue(id SessionID) bool {
	return f.Inbox(id).wakes() && f.Sessions[id].TakesPrompt() && f.Queues[id] == nil
}

func (in Inbox) wakes() bool { return in.Fresh && len(in.Unread) > 0 && !in.Limited }

// MayWake is WakeDue within the wake limit. Past that, it marks the inbox until Expire lifts it.
func (f *Fleet) MayWake(id SessionID) bool {
	if !f.WakeDue(id) {
		return false
	}
	if len(f.Inbox(id).Wakes) >= f.Policy.MaxWakesPerHour {
		f.editInbox(id).Limited = true
		return false
	}
	return true
}

// Woken records that a session was told of the mail that had come by a count of Inbox.Received.
func (f *Fleet) Woken(id SessionID, received int, now time.Time) {
	inbox := f.editInbox(id)
	inbox.Wakes, inbox.Fresh = append(slices.Clip(inbox.Wakes), now), inbox.Received != received
}

// wakeAgain is for a session whose turn was cut short, perhaps before it had read its mail.
func (f *Fleet) wakeAgain(id SessionID) {
	if inbox := f.Inbox(id); len(inbox.Unread) > 0 && !inbox.Fresh {
		f.editInbox(id).Fresh = true
	}
}
