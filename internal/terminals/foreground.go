package terminals

import (
	"cmp"
	"context"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/system/async"
)

// suspendDelay is how long an agent has let go of its terminal before it is taken to wait for a shell.
const suspendDelay = 300 * time.Millisecond

// followForeground runs whenever the program starts or stops taking pastes, which is what agents and
// shells do as they take the terminal and let go of it.
func (t *tracker) followForeground(ctx context.Context) {
	t.findAgent()
	if async.Sleep(ctx, suspendDelay) {
		t.resumeAfterSuspend(ctx)
	}
}

func (t *tracker) ownProfile() *agent.Profile { return t.Settings.Agents().Of(t.agent) }

// findAgent follows the agent that has the terminal now: the session's own, or a guest.
func (t *tracker) findAgent() {
	t.finding.Lock()
	defer t.finding.Unlock()
	own, s := t.ownProfile(), t.launch.Session()
	if s == nil || own.IsAgent() && own.Adapter == "" {
		return
	}
	var running agent.Running
	if own.Kind != agent.ShellKind || !t.process.InForeground() {
		running, _ = t.Settings.Agents().FindRunning(t.process)
	}
	switch {
	case running.Process == t.running && (running.Profile != nil || s.Process.Guest == ""):
		return
	case !own.IsAgent():
		t.host(s, running)
	case running.Profile != nil && running.Profile.Adapter == own.Adapter:
		t.observer.follow(running, s.Program.Dir)
	default:
		return
	}
	t.running = running.Process
	if running.Profile != nil {
		t.launch.Record(func(f *fleet.Fleet) { f.KeepFolders(s.ID, running.Folders) })
	}
}

// host has a shell or a command read as the agent that it runs, for as long as that has the terminal.
func (t *tracker) host(s *fleet.Session, guest agent.Running) {
	own, name := t.ownProfile(), fleet.AgentName("")
	if guest.Profile != nil {
		name = guest.Profile.Name
		t.group.Go(func(ctx context.Context) {
			if guest.Process.Wait(ctx) == nil {
				t.following.Trigger()
			}
		})
	} else if !t.process.Alive() {
		return
	}
	t.observer.follow(guest, s.Program.Dir)
	if name != s.Process.Guest {
		t.observer.startOver(cmp.Or(guest.Profile, own), func(f *fleet.Fleet) { f.Host(s.ID, name, own.Kind == agent.ShellKind) })
		t.tagging.Trigger()
	}
}

// resumeAfterSuspend does what `fg` would. After ctrl+z an agent waits for that, and here no shell is behind it.
func (t *tracker) resumeAfterSuspend(ctx context.Context) {
	if !t.profile().IsAgent() || t.observer.takesPastes() || !t.process.InForeground() {
		return
	}
	// An editor that the agent has opened reads single keys.
	if pane, err := t.terminal.Pane(ctx); err == nil && pane.Device.Mode().ByLines {
		for _, process := range t.process.Foreground() {
			process.Signal(syscall.SIGCONT)
		}
	}
}
