package alerts

import (
	"slices"
	"sync"

	"director/internal/api"
)

const recentAlerts = 64

// subscribers are clients that follow alerts.
type subscribers struct {
	mu   sync.Mutex
	open []chan api.Alert
	// told counts, for each recent alert, the subscribers that were told and have not declined it.
	told map[api.AlertID]int
}

// tell reports whether there was anybody to tell. One that has stopped reading is skipped.
func (s *subscribers) tell(alert api.Alert) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.told == nil || len(s.told) > recentAlerts {
		s.told = map[api.AlertID]int{}
	}
	for _, subscriber := range s.open {
		select {
		case subscriber <- alert:
			s.told[alert.ID]++
		default:
		}
	}
	return s.told[alert.ID] > 0
}

// decline reports whether this was the last subscriber that could have told the person.
func (s *subscribers) decline(id api.AlertID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.told[id] == 0 {
		return false
	}
	s.told[id]--
	return s.told[id] == 0
}

func (s *subscribers) join() (alerts <-chan api.Alert, leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	subscriber := make(chan api.Alert, 4)
	s.open = append(s.open, subscriber)
	return subscriber, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.open = slices.DeleteFunc(s.open, func(other chan api.Alert) bool { return other == subscriber })
	}
}
