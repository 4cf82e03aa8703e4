package daemon

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
)

// frameInterval bounds how often a preview is redrawn.
const frameInterval = 50 * time.Millisecond

func (d *daemon) buffer(c call, req api.BufferRequest) (api.Screen, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Screen{}, err
	}
	lines, err := d.screenOf(c, s, max(req.History, 0))
	return api.Screen{Lines: lines}, err
}

func (d *daemon) screenOf(ctx context.Context, s *fleet.Session, history int) ([]string, error) {
	if s.Live() || d.trackerOf(s) != nil {
		// A dying pane scrolls by a line, so that one is asked for too.
		if !s.Live() {
			history++
		}
		pane, captured, err := d.tmux.Capture(ctx, s.Process.Launch, history)
		if !errors.Is(err, tmux.ErrGone) {
			return shown(pane, captured), err
		}
	}
	stored, err := d.ledger.Screen(s.ID)
	if stored == "" {
		return []string{}, err
	}
	lines := strings.Split(stored, "\n")
	return lines[max(0, len(lines)-defaultSize.Height-history):], nil
}

// screens sends a session's screen whenever it has changed, across its end and its restarts.
func (d *daemon) screens(c call, req api.SessionRef, send func(api.Screen) error) error {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return err
	}
	var sent []string
	for s != nil && c.Err() == nil {
		var printed, retired <-chan struct{}
		if t := d.trackerOf(s); t != nil {
			printed, retired = t.printed.Next(), t.life.Done()
		}
		lines, err := d.screenOf(c, s, 0)
		if err != nil {
			return err
		}
		if sent == nil || !slices.Equal(lines, sent) {
			if err := send(api.Screen{Lines: lines}); err != nil {
				return err
			}
			sent = lines
		}
		async.Sleep(c, frameInterval)
		s = d.awaitChange(c, s, printed, retired)
	}
	return nil
}

// awaitChange returns the session's record once that has changed or either channel is closed.
func (d *daemon) awaitChange(ctx context.Context, s *fleet.Session, printed, retired <-chan struct{}) *fleet.Session {
	for {
		m := d.ledger.Now()
		if m.Sessions[s.ID] != s {
			return m.Sessions[s.ID]
		}
		select {
		case <-m.Outdated():
			continue
		case <-printed:
		case <-retired:
		case <-ctx.Done():
		}
		return s
	}
}

func (d *daemon) inFocus(ctx context.Context, ids []fleet.SessionID) []fleet.SessionID {
	focused, _ := d.tmux.InFocus(ctx)
	state := d.ledger.Now()
	return slices.DeleteFunc(ids, func(id fleet.SessionID) bool {
		return state.Sessions[id] == nil || !focused[state.Sessions[id].Process.Launch]
	})
}
