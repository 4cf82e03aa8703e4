package daemon

import (
	"sync"
)

// beacon wakes all who wait on it, and costs nothing when none do.
type beacon struct {
	mu   sync.Mutex
	next chan struct{}
}

// wait returns a channel that is closed by the next fire.
func (b *beacon) wait() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

func (b *beacon) fire() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}
