package tui

import (
	"context"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/ui"
)

// The pauses between attempts to open a stream.
const (
	firstRetryDelay = 200 * time.Millisecond
	maxRetryDelay   = 10 * time.Second
)

// stopTimeout limits the wait for work that cannot be cancelled, such as a call to a suspended tmux.
const stopTimeout = 500 * time.Millisecond

// runner starts all of the dashboard's goroutines, so that it can cancel them and wait for them.
// Bubble Tea would run the commands too, but it never waits for them.
//
// A command that blocks must return when ctx ends. So use after, and not tea.Tick.
type runner struct {
	ctx    context.Context
	cancel context.CancelFunc
	// send gives a message to Update. It blocks, so Update itself must not call it.
	send    func(tea.Msg)
	running sync.WaitGroup
}

func newRunner(ctx context.Context) *runner {
	r := &runner{}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r
}

// start runs a command in a goroutine, and sends its result to Update.
func (r *runner) start(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	r.running.Go(func() {
		switch msg := cmd().(type) {
		case nil:
		case tea.BatchMsg:
			for _, cmd := range msg {
				r.start(cmd)
			}
		default:
			r.send(msg)
		}
	})
}

// stop cancels every command, and waits until they have returned.
func (r *runner) stop() {
	r.cancel()
	stopped := make(chan struct{})
	go func() {
		r.running.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(stopTimeout):
	}
}

// after returns a command that has Update call a function after a delay.
func (r *runner) after(delay time.Duration, callback ui.Callback) tea.Cmd {
	return func() tea.Msg {
		select {
		case <-r.ctx.Done():
			return nil
		case <-time.After(delay):
			return callback
		}
	}
}

// follow returns a command that runs a stream again whenever it breaks, until the context ends.
// The pause grows with each attempt, until the stream calls received.
func follow(ctx context.Context, stream func(received func())) tea.Cmd {
	return func() tea.Msg {
		for pause := firstRetryDelay; ; pause = min(2*pause, maxRetryDelay) {
			stream(func() { pause = firstRetryDelay })
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(pause):
			}
		}
	}
}
