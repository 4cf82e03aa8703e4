package fleet

import (
	"slices"
	"time"
)

// NextExpiry is the earliest time at which Expire would change anything, or zero.
func (f *Fleet) NextExpiry() (next time.Time) {
	consider := func(t time.Time) {
		if !t.IsZero() && (next.IsZero() || t.Before(next)) {
			next = t
		}
	}
	for _, s := range f.Sessions {
		consider(s.SnoozedUntil)
		consider(s.TurnDue)
		consider(s.overdueAt())
		consider(s.resumeAt())
	}
	for _, account := range f.Accounts {
		consider(account.FiveHour.Resets)
		consider(account.Weekly.Resets)
	}
	for id := range f.Queues {
		consider(f.delayNoticeDue(id))
	}
	for _, inbox := range f.Inboxes {
		if len(inbox.Wakes) > 0 {
			consider(inbox.Wakes[0].Add(time.Hour))
		}
	}
	return next
}

// Expire ends the snoozes, the pauses, the allowances, the waits for a turn and the wake limits whose time is up, and tells
// the senders of prompts that have been held up.
func (f *Fleet) Expire(now time.Time) {
	over := func(t time.Time) bool { return !t.IsZero() && !t.After(now) }
	var resuming []*Session
	for id, s := range f.Sessions {
		if over(s.SnoozedUntil) {
			f.Unsnooze(id)
		}
		if over(s.TurnDue) {
			f.giveUpOnTurn(id)
		}
		if over(s.overdueAt()) {
			edit(f.Sessions, id).Overdue = true
		}
		if over(s.resumeAt()) {
			resuming = append(resuming, s)
		}
	}
	f.resumeInTurn(resuming, now)
	for id, was := range f.Accounts {
		if account := was.withoutExpired(now); account != *was {
			f.Accounts[id] = &account
		}
	}
	for id := range f.Queues {
		if over(f.delayNoticeDue(id)) {
			f.tellOfDelay(id, now)
		}
	}
	for id, was := range f.Inboxes {
		recent := slices.DeleteFunc(slices.Clone(was.Wakes), func(t time.Time) bool { return over(t.Add(time.Hour)) })
		if limited := was.Limited && len(recent) >= f.Policy.MaxWakesPerHour; len(recent) < len(was.Wakes) || limited != was.Limited {
			inbox := f.editInbox(id)
			inbox.Wakes, inbox.Limited = recent, limited
		}
	}
}
