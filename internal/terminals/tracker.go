package terminals

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/desk"
	"director/internal/ledger"
	"director/internal/system/async"
	"director/internal/system/proc"
	"director/internal/terminals/pane"
	"director/internal/terminals/tmux"
	"director/internal/terminals/typing"
	"director/internal/usage"
)

// tracker follows one launch, from before its session is published until its terminal is closed.
type tracker struct {
	*services
	launch   ledger.Launch
	agent    fleet.AgentName
	process  proc.Process
	terminal *tmux.Terminal

	observer *observer
	typist   *typing.Typist
	// group has all of the tracker's goroutines. It is cancelled when the tracker retires, or the daemon stops.
	group                                 *async.Group
	delivery, tagging, tidying, following *async.Job
	tap                                   atomic.Pointer[os.File]
	// awaitsOutput means that what the screen shows may be holding up a delivery.
	awaitsOutput atomic.Bool
	// untidied counts the bytes of output since tmux's memory was last looked at.
	untidied atomic.Int64
	// finding guards running, which is the agent's own process as last found.
	finding sync.Mutex
	running proc.Process
	// tagMu keeps an older tag from being written over a newer one.
	tagMu sync.Mutex

	// forget takes the tracker out of its manager's list.
	forget   func()
	retiring sync.Once
}

func newTracker(shared *services, group *async.Group, f *fleet.Fleet, s *fleet.Session, terminal *tmux.Terminal) *tracker {
	t := &tracker{
		services: shared, group: group, terminal: terminal,
		launch: shared.Ledger.LaunchOf(s), agent: s.Program.Agent, process: ProcessOf(s),
	}
	t.following = group.Job(t.followForeground)
	t.observer = newObserver(t, f, s)
	t.typist = &typing.Typist{
		Terminal: terminal, Launch: t.launch, Process: t.process, Profile: t.profile,
		TakesPastes: t.takesPastes, Silence: t.observer.silence, Drain: t.drainTap, CatchUp: t.observer.look, Submitted: t.receipts.note,
	}
	t.delivery, t.tagging, t.tidying = group.Job(t.deliver), group.Job(t.retag), group.Job(t.tidy)
	return t
}

// ProcessOf is the process of a session's latest launch, which may have ended.
func ProcessOf(s *fleet.Session) proc.Process {
	return proc.Process{PID: s.Process.PID, Birth: s.Process.Birth}
}

// profile is the one by which the terminal is read now.
func (t *tracker) profile() *agent.Profile {
	if s := t.launch.Session(); s != nil && s.Process.Guest != "" {
		return t.Settings.Agents().Of(s.Process.Guest)
	}
	return t.ownProfile()
}

// takesPastes assumes that an agent on the shared server does, since Director 0.1 kept no note of that.
func (t *tracker) takesPastes() bool {
	return t.observer.takesPastes() || t.terminal.IsShared() && t.profile().IsAgent()
}

// run returns once the tracker has retired or the daemon stops, and all of its goroutines have returned.
func (t *tracker) run(context.Context) {
	defer t.group.Stop()
	t.awaitEnd(t.group.Context())
}

// retire lets go of the launch for good. The terminal is the caller's to close.
func (t *tracker) retire() {
	t.retiring.Do(func() {
		t.forget()
		t.group.Cancel()
		t.observer.close()
		t.keeper.Drop(t.launch.ID)
		// The desk has the agent's own sum of its costs.
		t.Meters.CatchUp(usage.Timeout, t.launch.SessionID)
		desk.Of(t.Home, t.launch.ID).Remove()
		if folder := t.observer.reader.Letterbox(); folder != "" {
			_ = os.RemoveAll(folder)
		}
	})
}

// readTap gives the terminal's output to the observer from now on.
func (t *tracker) readTap(file *os.File) {
	t.tap.Store(file)
	tap := t.keeper.Hold(t.launch.ID, file, t.hear)
	started := t.group.Go(func(ctx context.Context) {
		// The pause lets a process that went with its terminal be seen to end.
		if errors.Is(tap.Read(ctx), io.EOF) && async.Sleep(ctx, 50*time.Millisecond) {
			t.retap(ctx)
		}
	})
	if !started {
		_ = file.Close()
	}
	if !started && t.Stopping.Err() == nil {
		t.keeper.Drop(t.launch.ID)
	}
}

// drainTimeout is for a program that prints without a pause, and so is at no prompt.
const drainTimeout = 2 * time.Second

// drainTap returns once the ledger has what tmux has passed on.
func (t *tracker) drainTap(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	for tap := t.tap.Load(); tap != nil && ctx.Err() == nil && pane.HasOutput(tap); {
		async.Sleep(ctx, time.Millisecond)
	}
}

// tmux's memory is looked at after this much output, and then not for this long.
const (
	tidyAfterBytes = 128 << 10
	tidyInterval   = 30 * time.Second
)

func (t *tracker) hear(output []byte) {
	t.observer.hear(output)
	if t.awaitsOutput.Load() {
		t.delivery.Trigger()
	}
	if t.untidied.Add(int64(len(output))) > tidyAfterBytes {
		t.untidied.Store(0)
		t.tidying.Trigger()
	}
}

func (t *tracker) tidy(ctx context.Context) {
	_ = t.terminal.FreeWaste(ctx) // More output brings another try.
	async.Sleep(ctx, tidyInterval)
}

// retap replaces a tap that has ended. If the terminal went with it, so must the process: nobody
// could ever see or reach it again.
func (t *tracker) retap(ctx context.Context) {
	async.Retry(ctx, "tap a terminal", func() error {
		if !t.process.Alive() {
			return nil
		}
		arrival := t.dock.Expect(t.launch.ID)
		defer arrival.Close()
		_ = t.Installer.Install() // A failure shows as a tap that does not arrive.
		if err := t.terminal.Tap(ctx); errors.Is(err, tmux.ErrGone) {
			return t.endProcesses(ctx, t.launch.ID, t.process)
		} else if err != nil {
			return err
		}
		tap, err := arrival.Tap(ctx)
		if err == nil {
			t.observer.missed()
			t.readTap(tap)
		}
		return err
	})
}
