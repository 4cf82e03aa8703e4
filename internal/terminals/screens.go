package terminals

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
)

// frameInterval bounds how often a preview is redrawn.
const frameInterval = 50 * time.Millisecond

// Screen is a session's screen with up to history lines above it, or its last screen once it has ended.
func (m *Manager) Screen(ctx context.Context, s *fleet.Session, history int) ([]string, error) {
	if t := m.trackerOf(s); t != nil {
		// A dying pane scrolls by a line, so that one is asked for too.
		if !s.Live() {
			history++
		}
		pane, captured, err := t.terminal.Capture(ctx, history)
		if err == nil {
			return programsLines(pane, captured), nil
		}
		// The terminal of an ended session may be closing.
		if stored, _ := m.Ledger.Screen(s.ID); !errors.Is(err, tmux.ErrGone) && stored == "" && m.trackerOf(s) != nil {
			return nil, err
		}
	}
	stored, err := m.Ledger.Screen(s.ID)
	if stored == "" {
		return []string{}, err
	}
	lines := strings.Split(stored, "\n")
	return lines[max(0, len(lines)-tmux.DefaultSize.Height-history):], nil
}

// FollowScreen sends a session's screen whenever it has changed, across its end and its restarts.
func (m *Manager) FollowScreen(ctx context.Context, s *fleet.Session, send func(api.Screen) error) error {
	var sent []string
	for s != nil && ctx.Err() == nil {
		var printed, retired <-chan struct{}
		if t := m.trackerOf(s); t != nil {
			printed, retired = t.observer.printed.Next(), t.group.Context().Done()
		}
		lines, err := m.Screen(ctx, s, 0)
		if err != nil {
			return err
		}
		if sent == nil || !slices.Equal(lines, sent) {
			if err := send(api.Screen{Lines: lines}); err != nil {
				return err
			}
			sent = lines
		}
		async.Sleep(ctx, frameInterval)
		s = m.awaitChange(ctx, s, printed, retired)
	}
	return nil
}

// awaitChange returns the session's record once that has changed or either channel is closed.
func (m *Manager) awaitChange(ctx context.Context, s *fleet.Session, printed, retired <-chan struct{}) *fleet.Session {
	for {
		state := m.Ledger.Now()
		if state.Sessions[s.ID] != s {
			return state.Sessions[s.ID]
		}
		select {
		case <-state.Outdated():
			continue
		case <-printed:
		case <-retired:
		case <-ctx.Done():
		}
		return s
	}
}

// PrepareViewer makes a live session's terminal ready for a viewer, and says where it is.
func (m *Manager) PrepareViewer(ctx context.Context, s *fleet.Session) (api.Terminal, error) {
	terminal := m.tmux.Terminal(s.Process)
	if t := m.trackerOf(s); t != nil {
		terminal = t.terminal
	}
	socket, target := terminal.Address()
	if err := terminal.BindBack(ctx, m.Settings.Config().Keys.Back()); err != nil {
		return api.Terminal{}, fmt.Errorf("session %s cannot be shown: %w", s, err)
	}
	return api.Terminal{Socket: socket, Target: target, PID: api.PID(s.Process.PID), TmuxPID: api.PID(terminal.Server().PID)}, nil
}

// InFocus returns those of the sessions that a person is looking at. In doubt it leaves one out.
func (m *Manager) InFocus(ctx context.Context, ids []fleet.SessionID) []fleet.SessionID {
	state, focused := m.Ledger.Now(), make([]fleet.SessionID, len(ids))
	var asking sync.WaitGroup
	for i, id := range ids {
		asking.Go(func() {
			if s := state.Sessions[id]; s != nil {
				if t := m.trackerOf(s); t != nil && t.terminal.InFocus(ctx) {
					focused[i] = id
				}
			}
		})
	}
	asking.Wait()
	return slices.DeleteFunc(focused, func(id fleet.SessionID) bool { return id == "" })
}

// Evidence lists what each signal says of a session now, and the options of the dialog on its screen.
func (m *Manager) Evidence(s *fleet.Session) (signals []api.Signal, options []string) {
	signals, options = []api.Signal{}, []string{}
	t, err := m.liveTracker(s)
	if err != nil {
		return signals, options
	}
	o := t.observer
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, said := range o.signals.Evidence() {
		signals = append(signals, api.Signal{Source: said.Source, State: said.State, BlockedOn: said.BlockedOn, Detail: said.Detail, Rule: said.Rule})
	}
	for _, option := range o.signals.Screen().Options {
		options = append(options, fmt.Sprintf("%d. %s", option.Number, option.Label))
	}
	return signals, options
}

// LastAnswer is the whole of the last answer that a live session was seen to give, if any.
func (m *Manager) LastAnswer(s *fleet.Session) string {
	if t := m.trackerOf(s); t != nil {
		return t.observer.lastAnswer()
	}
	return ""
}
