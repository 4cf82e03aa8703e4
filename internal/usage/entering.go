package usage

import (
	"slices"
	"strings"
	"time"

	"director/fleet"
)

// entered lists the conversations that a program has gone into since it was in one. The last is
// empty if it is in none now.
func entered(since string, p fleet.Program) []string {
	if same(since, p.Conversation) {
		return nil
	}
	at := slices.IndexFunc(p.Earlier, func(id string) bool { return same(id, since) })
	if at < 0 && since != "" {
		return []string{p.Conversation}
	}
	return append(slices.Clone(p.Earlier[at+1:]), p.Conversation)
}

// same allows for a title that had room for only the start of an id.
func same(a, b string) bool {
	return a == b || a != "" && b != "" && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// startSlack is how far the time at which a process started may be off.
const startSlack = time.Second

// entryTime is the latest time at which a session is known not to have been in a conversation yet.
func (r *reader) entryTime(f *fleet.Fleet, s *fleet.Session, id string) (at time.Time) {
	for other, meter := range f.Meters {
		if fleet.SessionID(other) != s.ID && same(meter.Conversation, id) {
			at = latest(at, meter.Latest)
		}
	}
	if s.Process.Guest != "" {
		if guest, found := r.settings.Agents().FindRunning(processOf(s)); found {
			at = latest(at, guest.Process.Started().Add(-startSlack))
		}
	}
	return at
}
