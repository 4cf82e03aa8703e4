package terminals

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/terminals/keeper"
)

// adoptWidth is how many sessions are caught up with at once.
const adoptWidth = 16

// adopt takes up what an earlier daemon left, and brings the ledger in step with what happened meanwhile.
func (m *Manager) adopt(ctx context.Context) {
	m.Ledger.Record(m.completeOldRecords)
	strays := m.findStrays()
	strays.ask(ctx)
	state := m.Ledger.Record(func(f *fleet.Fleet) {
		strays.recoverInto(f)
		// In one change, so that no team is seen without the Supervisor that went with it.
		for _, s := range f.Roster() {
			if s.Live() && !serverOf(s).Alive() && !ProcessOf(s).Alive() {
				f.End(s.ID, vanished, time.Now())
			}
		}
	})
	trackers := strays.track(ctx, state.Fleet)
	for _, s := range state.Sessions {
		if s.Live() && m.trackerOf(s) == nil {
			trackers = append(trackers, m.track(state.Fleet, s, m.tmux.Terminal(s.Process)))
		}
	}
	if strays.allAnswered() {
		m.sweepDesks()
	}
	kept, err := m.keeper.Connect(ctx)
	if err != nil {
		slog.Warn("no keeper", "error", err)
	}
	close(m.adopted)

	m.catchUp(trackers, kept)
	close(m.caughtUp)
	m.group.Go(func(ctx context.Context) { m.dispatch(ctx, state) })
	m.group.Go(strays.retry)
}

// completeOldRecords is for the sessions of Director 0.1, which had only the shared server, and did not
// record which programs are agents.
func (m *Manager) completeOldRecords(f *fleet.Fleet) {
	shared := m.tmux.Shared()
	for id, was := range f.Sessions {
		if !was.Live() || was.Process.TmuxPID != 0 {
			continue
		}
		s := *was
		s.Process.TmuxPID, s.Process.TmuxBirth, s.Process.Agent = shared.PID, shared.Birth, m.Settings.Agents().Of(s.Program.Agent).IsAgent()
		f.Sessions[id] = &s
	}
}

// catchUp starts the trackers, and drops the taps that are nobody's.
func (m *Manager) catchUp(trackers []*tracker, kept map[fleet.LaunchID]keeper.Kept) {
	var catching sync.WaitGroup
	slots := make(chan struct{}, adoptWidth)
	for _, t := range trackers {
		k := kept[t.launch.ID]
		delete(kept, t.launch.ID)
		slots <- struct{}{}
		catching.Go(func() {
			t.resume(k)
			m.group.Go(t.run)
			<-slots
		})
	}
	for launch, k := range kept {
		_ = k.Tap.Close()
		m.keeper.Drop(launch)
	}
	catching.Wait()
}

// resume takes up a launch with what the keeper has of it, if anything.
func (t *tracker) resume(k keeper.Kept) {
	// Nothing is told before the first look, or the lesser signals would make up a turn.
	t.findAgent()
	t.observer.readFirst()
	t.observer.hear(k.Heard)
	warnOfWatchLimit(t.Ledger, t.openLetterbox())
	if k.Tap != nil {
		t.readTap(k.Tap)
	}
	s := t.launch.Session()
	switch {
	case !t.process.Alive():
		// Here, so that the first answers have it.
		ctx, cancel := context.WithTimeout(t.group.Context(), findTimeout)
		defer cancel()
		t.recordEnd(ctx)
		return
	case s != nil && s.Stopping:
		t.group.Go(func(ctx context.Context) { _ = t.endProcesses(ctx, t.launch.ID, t.process) })
	case k.Tap == nil:
		t.group.Go(t.retap)
	}
	t.following.Trigger()
	// Director 0.1 did not guard its terminals against the crashes that marking now prevents.
	if t.terminal.IsShared() {
		t.tagging.Trigger()
	}
}

// sweepDesks removes the desks of launches that failed, or that ended with their machine.
func (m *Manager) sweepDesks() {
	desks, _ := os.ReadDir(desk.Folder(m.Home))
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, entry := range desks {
		if launch := fleet.LaunchID(entry.Name()); m.trackers[launch] == nil {
			desk.Of(m.Home, launch).Remove()
		}
	}
}
