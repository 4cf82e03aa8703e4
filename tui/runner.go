package tui

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/system/console"
	"director/tui/internal/ui"
)

// The pauses between attempts to open a stream.
const (
	firstRetryDelay = 200 * time.Millisecond
	maxRetryDelay   = 10 * time.Second
)

// stopTimeout limits the wait for work that cannot be cancelled, such as a call to a suspended tmux.
// It leaves time for a full-screen session to give the terminal back.
const stopTimeout = console.EndTimeout + 500*time.Millisecond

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
	// panicked is the first panic of a command, with its stack.
	panicked atomic.Pointer[string]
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
		defer r.catchPanic()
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

// catchPanic ends the dashboard in good order. A panic in a goroutine would leave the terminal raw.
func (r *runner) catchPanic() {
	if value := recover(); value != nil {
		report := fmt.Sprintf("%v\n\n%s", value, debug.Stack())
		r.panicked.CompareAndSwap(nil, &report)
		r.cancel()
	}
}

// stop cancels every command, and waits until they have returned. If one panicked, so does stop.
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
	if report := r.panicked.Load(); report != nil {
		panic(*report)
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

// sendUnlessEnded has Update call a function, unless the context has ended by then. So work that
// Update has cancelled changes nothing.
func (r *runner) sendUnlessEnded(ctx context.Context, callback ui.Callback) {
	r.send(ui.Callback(func() tea.Cmd {
		if ctx.Err() != nil {
			return nil
		}
		return callback()
	}))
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
