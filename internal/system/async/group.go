package async

import (
	"context"
	"sync"
	"time"
)

// Group is goroutines that are cancelled together, and waited for. Unlike a sync.WaitGroup, it may
// be given work at any time, even while it stops.
type Group struct {
	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex
	running sync.WaitGroup
}

// NewGroup returns a group that is cancelled when the parent is, if not before.
func NewGroup(parent context.Context) *Group {
	g := &Group{}
	g.ctx, g.cancel = context.WithCancel(parent)
	return g
}

// Context ends when the group is cancelled.
func (g *Group) Context() context.Context { return g.ctx }

// Go runs work in a goroutine. Once the group is cancelled it runs nothing, and reports false.
func (g *Group) Go(work func(context.Context)) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() != nil {
		return false
	}
	g.running.Go(func() { work(g.ctx) })
	return true
}

// Cancel asks the goroutines to return, and does not wait. One of them may call it.
func (g *Group) Cancel() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cancel()
}

// Stop cancels the goroutines, and waits until all have returned.
func (g *Group) Stop() {
	g.Cancel()
	g.running.Wait()
}

// StopWithin is Stop for work that may not heed its context. It reports false if it gave up waiting.
func (g *Group) StopWithin(timeout time.Duration) bool {
	stopped := make(chan struct{})
	go func() {
		g.Stop()
		close(stopped)
	}()
	select {
	case <-stopped:
		return true
	case <-time.After(timeout):
		return false
	}
}
