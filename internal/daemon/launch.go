package daemon

import (
	"context"
	"log/slog"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/proc"
)

// launch is one start of a session's program.
type launch struct {
	session fleet.SessionID
	prompt  string
	env     agent.Env
	size    api.Size
	// enter puts the session into the fleet, running as the process. It is first called on a copy,
	// to refuse what would be refused before anything is started.
	enter func(*fleet.Fleet, fleet.Process) error
	// undo follows the session's end if the program could not be started after all.
	undo func(*fleet.Fleet)
}

const launchTimeout = 20 * time.Second

// launch holds the program back until it is on disk, tagged and tapped. So none runs unlisted,
// none misses its own session, and no output is lost.
func (d *daemon) launch(c call, l launch) (*moment, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c), launchTimeout)
	defer cancel()
	process := fleet.Process{Launch: newID[fleet.LaunchID]()}
	plan, err := d.plan(l, process)
	if err != nil {
		return nil, err
	}
	if err := d.awaitReconciled(ctx); err != nil {
		return nil, err
	}
	berth := d.dock.Expect(process.Launch)
	defer berth.Close()
	abandon := func(cause error) (*moment, error) {
		go persist(d.life, "close a terminal", func() error { return d.tmux.Kill(d.life, process.Launch) })
		return nil, cause
	}

	size := usableSize(l.size)
	pid, err := d.tmux.Open(ctx, process.Launch, size.Width, size.Height)
	if err != nil {
		return abandon(err)
	}
	launcher, err := proc.Find(pid)
	if err != nil {
		return abandon(err)
	}
	process.PID, process.Birth = launcher.PID, launcher.Birth
	t := d.newTracker(l.session, process)
	m, err := d.ledger.change(func(f *fleet.Fleet) error {
		if err := l.enter(f, process); err != nil {
			return err
		}
		f.Remember(l.session, "", plan.Conversation)
		return nil
	})
	if err != nil {
		t.retire()
		return abandon(err)
	}

	tap, err := berth.Tap(ctx)
	if err == nil {
		t.begin(m.Sessions[l.session], tap, nil)
		err = d.tag(ctx, m.Fleet, m.Sessions[l.session])
	}
	if err == nil {
		err = berth.Start(ctx, plan.Program)
	}
	if err != nil {
		d.ledger.record(t.current(func(f *fleet.Fleet) {
			f.End(l.session, fleet.Ending{Detail: err.Error()}, time.Now())
			l.undo(f)
		}))
		t.retire()
		return abandon(err)
	}
	go t.awaitEnd()
	slog.Info("launched", "session", l.session, "launch", process.Launch, "pid", process.PID)
	return m, nil
}

func (d *daemon) plan(l launch, process fleet.Process) (agent.Plan, error) {
	if err := fleet.CheckPrompt(l.prompt); err != nil {
		return agent.Plan{}, err
	}
	trial := d.ledger.now().Clone()
	if err := l.enter(trial, process); err != nil {
		return agent.Plan{}, err
	}
	return d.agents().Plan(d.home, agent.Request{Session: trial.Sessions[l.session], Prompt: l.prompt, Env: l.env})
}
