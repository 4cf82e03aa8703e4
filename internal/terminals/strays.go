package terminals

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
)

// strays are the terminals that no live record accounts for: those of sessions that have ended, of
// launches that were cut off, and of sessions that a damaged database has lost. After such damage
// all terminals count, since their tags are newer than the backup.
type strays struct {
	manager *Manager
	// unasked have not given their tags yet, as their servers may be suspended.
	unasked      []*tmux.Terminal
	sharedListed bool
	answered     []stray
}

type stray struct {
	terminal *tmux.Terminal
	// tag is nil if the terminal has none, or is gone.
	tag *tag
}

func (m *Manager) findStrays() *strays {
	s := &strays{manager: m}
	s.unasked = m.tmux.WithSockets(s.accountedFor())
	return s
}

func (s *strays) accountedFor() func(fleet.LaunchID) bool {
	state, live := s.manager.Ledger.Now(), map[fleet.LaunchID]bool{}
	for _, session := range state.Sessions {
		live[session.Process.Launch] = session.Live() && serverOf(session).Alive() && !state.Recovered()
	}
	return func(launch fleet.LaunchID) bool { return live[launch] }
}

func (s *strays) allAnswered() bool { return s.sharedListed && len(s.unasked) == 0 }

// ask reads the tags of the terminals that answer.
func (s *strays) ask(ctx context.Context) {
	if !s.sharedListed {
		shared, err := s.manager.tmux.OnShared(ctx)
		accountedFor := s.accountedFor()
		s.sharedListed = err == nil
		s.unasked = append(s.unasked, slices.DeleteFunc(shared, func(t *tmux.Terminal) bool { return accountedFor(t.Launch) })...)
	}
	var asking sync.WaitGroup
	var mu sync.Mutex
	terminals, slots := s.unasked, make(chan struct{}, adoptWidth)
	s.unasked, s.answered = nil, nil
	for _, terminal := range terminals {
		slots <- struct{}{}
		asking.Go(func() {
			encoded, err := terminal.Tag(ctx)
			<-slots
			mu.Lock()
			defer mu.Unlock()
			if unlessGone(err) != nil {
				s.unasked = append(s.unasked, terminal)
				return
			}
			found := stray{terminal: terminal}
			_ = json.Unmarshal(encoded, &found.tag)
			s.answered = append(s.answered, found)
		})
	}
	asking.Wait()
}

// recoverInto puts the running sessions that have answered into the fleet, where it lacks them or
// may have older records of them.
func (s *strays) recoverInto(f *fleet.Fleet) {
	var found []fleet.Session
	for _, stray := range s.answered {
		if stray.tag == nil || !ProcessOf(&stray.tag.Session).Alive() || s.manager.trackerOf(&stray.tag.Session) != nil {
			continue
		}
		session, server := stray.tag.Session, stray.terminal.Server()
		session.Process.TmuxPID, session.Process.TmuxBirth = server.PID, server.Birth
		slog.Warn("recovered from its terminal", "session", session.ID)
		found = append(found, session)
		if mission := stray.tag.Mission; mission != nil && f.Missions[mission.ID] == nil {
			f.Missions[mission.ID] = mission
		}
	}
	f.Recover(found, time.Now())
}

// track makes trackers for the terminals that have answered and are a session's, and closes the others.
func (s *strays) track(ctx context.Context, f *fleet.Fleet) (trackers []*tracker) {
	owners := map[fleet.LaunchID]*fleet.Session{}
	for _, session := range f.Sessions {
		owners[session.Process.Launch] = session
	}
	for _, stray := range s.answered {
		switch owner := owners[stray.terminal.Launch]; {
		case owner == nil || stray.tag == nil && !owner.Live():
			s.manager.closeTerminal(ctx, stray.terminal)
		case s.manager.trackerOf(owner) == nil:
			trackers = append(trackers, s.manager.track(f, owner, stray.terminal))
		}
	}
	return trackers
}

// retry deals with the strays whose servers did not answer at first.
func (s *strays) retry(ctx context.Context) {
	async.Retry(ctx, "ask a terminal for its tag", func() error {
		if !s.allAnswered() {
			s.ask(ctx)
			state := s.manager.Ledger.Record(s.recoverInto)
			s.manager.catchUp(s.track(ctx, state.Fleet), nil)
		}
		if !s.allAnswered() {
			return errors.New("its tmux server does not answer")
		}
		return nil
	})
}
