package typing

import (
	"context"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/screen"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
)

const (
	// pasteDelay is how long a program is given to take a paste in, and to open a dialog over it.
	pasteDelay = 250 * time.Millisecond
	// keyTimeout is how long a program is given to read a key and act on it.
	keyTimeout = 2 * time.Second
	// repaintTimeout is how long a screen is taken to stay half drawn, at most.
	repaintTimeout = 250 * time.Millisecond
)

// view is a session's state and screen at one instant.
type view struct {
	*fleet.Session
	tmux.Pane
	lines   []string
	profile *agent.Profile
	// hasBox is true for an agent whose profile describes its input box.
	hasBox  bool
	reading screen.Reading
}

// CursorOf is a terminal's cursor as screen rules take it.
func CursorOf(pane tmux.Pane) *screen.Cursor {
	return &screen.Cursor{Row: pane.CursorY, Column: pane.CursorX, Shown: pane.CursorShown}
}

func (t *Typist) view(ctx context.Context) (view, error) {
	pane, lines, err := t.Terminal.Capture(ctx, 0)
	if err != nil {
		return view{}, err
	}
	t.Drain(ctx)
	profile := t.Profile()
	s := view{t.Launch.Session(), pane, lines, profile, profile.Screen.HasBox(), profile.Screen.Read(lines, CursorOf(pane))}
	if s.Session == nil {
		return s, tmux.ErrGone
	}
	return s, nil
}

// saysItsState is false for a program whose state is guessed from its printing.
func (s view) saysItsState() bool {
	return s.Source != agent.FromOutput && s.Source != agent.FromSilence && s.Source != agent.FromBell
}

// await reports whether the session came to look as wanted within the time.
func (t *Typist) await(ctx context.Context, limit time.Duration, wanted func(view) bool) bool {
	for begun := time.Now(); time.Since(begun) < limit && ctx.Err() == nil; async.Sleep(ctx, min(time.Millisecond+time.Since(begun)/4, 100*time.Millisecond)) {
		if s, err := t.view(ctx); err == nil && wanted(s) {
			return true
		}
	}
	return false
}

// lasts reports whether the session goes on looking as wanted for the time. One look can catch a screen half drawn.
func (t *Typist) lasts(ctx context.Context, hold time.Duration, wanted func(view) bool) bool {
	if t.await(ctx, hold, func(s view) bool { return !wanted(s) }) {
		return false
	}
	s, err := t.view(ctx)
	return err == nil && wanted(s)
}

// takeBackUnread gives the program time to read what was typed, and then removes what it has not.
// That would otherwise answer whatever it asks next. It returns how many bytes it removed.
func (t *Typist) takeBackUnread(ctx context.Context, s view, limit time.Duration) int {
	if t.await(ctx, limit, func(now view) bool { return now.Dead || !now.Device.Unread() }) || ctx.Err() != nil {
		return 0
	}
	return s.Device.TakeBack()
}
