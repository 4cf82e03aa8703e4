// Package succession replaces a session with a fresh conversation. It gets a hand-over note, tries the
// successor, and only then gives that the place. The rules are the fleet's.
package succession

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/library"
	"director/internal/settings"
	"director/internal/system/async"
	"director/internal/terminals"
	"director/internal/usage"
)

var errStopped = errors.New("the daemon was stopped")

// Successions owns those that are under way. It is safe for concurrent use.
type Successions struct {
	ledger    *ledger.Ledger
	settings  *settings.Settings
	terminals *terminals.Manager
	library   *library.Library
	group     *async.Group
	// abandoned are the successors that the last daemon was still trying.
	abandoned []fleet.SessionID
}

// New calls off what the last daemon left, since no environment is stored with which to go on.
// Successions are called off when the context ends.
func New(stopping context.Context, l *ledger.Ledger, s *settings.Settings, t *terminals.Manager, lib *library.Library) *Successions {
	m := &Successions{ledger: l, settings: s, terminals: t, library: lib, group: async.NewGroup(stopping)}
	state := l.Record(func(f *fleet.Fleet) {
		for id := range f.Sessions {
			f.CallOffSuccession(id, errStopped.Error(), time.Now())
		}
	})
	for id, session := range state.Sessions {
		if session.InSuccession() {
			m.abandoned = append(m.abandoned, id)
		}
	}
	return m
}

// Run removes the abandoned successors, and returns when the context has ended and no succession is under way.
func (m *Successions) Run(ctx context.Context) {
	defer m.group.Stop()
	select {
	case <-m.terminals.CaughtUp():
		for _, id := range m.abandoned {
			m.discard(ctx, id)
		}
	case <-ctx.Done():
	}
	<-ctx.Done()
}

// Succeed returns the successor. It goes on whatever becomes of its caller. A session that asks for
// its own is answered at once, with itself, since it must end its turn before it can write its note.
func (m *Successions) Succeed(caller fleet.SessionID, req api.SuccessionRequest) (api.Session, error) {
	var old *fleet.Session
	var spawn api.SpawnRequest
	var err error
	if old, err = m.ledger.Now().FindSession(req.Session, caller); err == nil {
		spawn, err = m.plan(old, req)
	}
	if err != nil {
		return api.Session{}, err
	}
	state, err := m.ledger.Change(func(f *fleet.Fleet) error {
		if _, err := f.FindSession(string(old.ID), ""); err != nil {
			return err
		}
		return f.BeginSuccession(old.ID, caller, spawn.Agent, time.Now())
	})
	if err != nil {
		return api.Session{}, err
	}
	var successor api.Session
	done := make(chan error, 1)
	finish := func(err error) {
		if err != nil {
			m.ledger.Record(func(f *fleet.Fleet) { f.CallOffSuccession(old.ID, err.Error(), time.Now()) })
			err = fmt.Errorf("session %s was not succeeded, as %w", old, err)
		}
		done <- err
	}
	if !m.group.Go(func(ctx context.Context) {
		var err error
		successor, err = m.carryOut(ctx, old, spawn)
		finish(err)
	}) {
		finish(errStopped)
	}
	if caller == old.ID {
		return state.SessionView(old.ID), nil
	}
	err = <-done
	return successor, err
}

func (m *Successions) carryOut(ctx context.Context, old *fleet.Session, spawn api.SpawnRequest) (api.Session, error) {
	profile := m.settings.Agents().Of(spawn.Agent)
	var err error
	if spawn.Prompt, err = m.firstPrompt(ctx, old.ID, profile); err != nil {
		return api.Session{}, err
	}
	_, id, err := m.terminals.Spawn(ctx, "", spawn, terminals.SpawnHooks{Succeeds: old.ID, Enter: func(f *fleet.Fleet, id fleet.SessionID) error {
		if spawn.Agent == old.Program.ConversationAgent() {
			f.KeepFolders(id, old.Program.Folders) // They choose the account.
		}
		return nil
	}})
	if err != nil {
		return api.Session{}, fmt.Errorf("its successor could not be started: %w", err)
	}
	var state *ledger.State
	if err = m.awaitTrial(ctx, id, profile); err == nil {
		// The successor's account decides whether it is paused.
		m.terminals.Meters.CatchUp(usage.Timeout, old.ID, id)
		state, err = m.ledger.Change(func(f *fleet.Fleet) error { return f.Succeed(id, time.Now()) })
	}
	if err != nil {
		m.discard(ctx, id)
		return api.Session{}, err
	}
	if retired := state.Sessions[old.ID]; retired != nil && retired.Live() {
		m.stop(ctx, retired, retired.StopReason)
	}
	return m.ledger.Now().SessionView(id), nil
}

// discard ends and drops a successor that never had a place.
func (m *Successions) discard(ctx context.Context, id fleet.SessionID) {
	if s := m.ledger.Now().Sessions[id]; s != nil {
		m.stop(ctx, s, "it did not take over")
	}
	m.ledger.Record(func(f *fleet.Fleet) {
		if f.Sessions[id] != nil {
			_ = f.Remove(id) // One that could not be stopped stays in sight.
		}
	})
}

func (m *Successions) stop(ctx context.Context, s *fleet.Session, reason string) {
	if err := m.terminals.Stop(ctx, s, "", reason); err != nil {
		slog.Warn("cannot stop a session after a succession", "error", err)
	}
}
