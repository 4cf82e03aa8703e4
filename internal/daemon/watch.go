package daemon

import (
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/desk"
)

const (
	// lookDelay lets a repaint finish before the screen is read.
	lookDelay = 15 * time.Millisecond
	// lookInterval bounds how often a screen that keeps changing is read.
	lookInterval = 80 * time.Millisecond
)

// watch reads an agent's screen and files again after each change, and never otherwise.
func (t *tracker) watch() {
	defer desk.Of(t.daemon.home, t.launch).Remove()
	watched := map[string]bool{}
	for t.life.Err() == nil {
		printed, stirred := t.printed.Next(), t.stirred.Next()
		for _, folder := range t.reader.Paths() {
			if filepath.Ext(folder) != "" {
				folder = filepath.Dir(folder)
			}
			watched[folder] = watched[folder] || t.daemon.folders.watch(t.life, folder, t.stirred.Fire)
		}
		looked := time.Now()
		t.look()
		t.learn(func(*agent.Signals) {})
		t.looked.Fire()
		select {
		case <-printed:
			select {
			case <-time.After(max(lookDelay, lookInterval-time.Since(looked))):
			case <-stirred:
			}
		case <-stirred:
		case <-t.life.Done():
		}
	}
}

// catchUp waits until the fleet has what the screen shows now: it can be a look behind.
func (t *tracker) catchUp() {
	if !t.profile().Watched() {
		return
	}
	// The first look to end may have begun before the call.
	for range 2 {
		looked := t.looked.Next()
		t.stirred.Fire()
		select {
		case <-looked:
		case <-t.life.Done():
		case <-time.After(time.Second):
		}
	}
}

// look brings the signals up to date with the screen, the title and the agent's own files.
func (t *tracker) look() {
	pane, lines, err := t.daemon.tmux.Capture(t.life, t.launch, 0)
	// What an agent leaves on the screen as it exits is no state.
	if pane.Dead {
		return
	}
	t.mu.Lock()
	if err == nil {
		t.signals.See(lines)
		t.signals.SeeTitle(pane.Title)
	}
	seen := t.signals.Seen()
	t.mu.Unlock()
	if t.reader == nil {
		return
	}
	seen.Lines = lines
	account := t.reader.Read(seen)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.signals.Read(account)
}

// sweepDesks removes the desks of launches that failed, or that ended with their machine.
func (d *daemon) sweepDesks() {
	live := map[fleet.LaunchID]bool{}
	for _, s := range d.ledger.Now().Sessions {
		live[s.Process.Launch] = s.Live()
	}
	desks, _ := os.ReadDir(desk.Folder(d.home))
	for _, entry := range desks {
		launch := fleet.LaunchID(entry.Name())
		// A new one may belong to a launch that is under way.
		if info, err := entry.Info(); err == nil && !live[launch] && time.Since(info.ModTime()) > 2*launchTimeout {
			slog.Info("removing a desk", "launch", launch)
			desk.Of(d.home, launch).Remove()
		}
	}
}
