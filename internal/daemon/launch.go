package daemon

import (
	"context"
	"log/slog"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/guide"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
	"director/internal/system/async"
	"director/internal/system/proc"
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
	// clear, if set, makes way for the launch once nothing is left that would refuse it.
	clear func() error
	// undo follows enter if the program could not be started after all.
	undo func(f *fleet.Fleet, cause error)
}

const launchTimeout = 20 * time.Second

// launch holds the program back until it is on disk, tagged and tapped. So none runs unlisted,
// none misses its own session, and no output is lost.
func (d *daemon) launch(c call, l launch) (*ledger.State, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c), launchTimeout)
	defer cancel()
	process := fleet.Process{Launch: ledger.NewID[fleet.LaunchID]()}
	program, plan, err := d.plan(l, process)
	if err != nil {
		return nil, err
	}
	if err := d.awaitReconciled(ctx); err != nil {
		return nil, err
	}
	if l.clear != nil {
		if err := l.clear(); err != nil {
			return nil, err
		}
	}
	berth := d.dock.Expect(process.Launch)
	defer berth.Close()
	abandon := func(cause error) error {
		d.closeTerminal(process.Launch)
		return cause
	}

	size := usableSize(l.size)
	pid, err := d.tmux.Open(ctx, process.Launch, size.Width, size.Height)
	if err != nil {
		return nil, abandon(err)
	}
	launcher, err := proc.Find(pid)
	if err != nil {
		return nil, abandon(err)
	}
	process.PID, process.Birth = launcher.PID, launcher.Birth
	t := d.newTracker(l.session, program.Agent, process)
	m, err := d.ledger.Change(func(f *fleet.Fleet) error {
		if err := l.enter(f, process); err != nil {
			return err
		}
		f.Remember(l.session, "", plan.Conversation)
		if plan.Prompted {
			f.ExpectTurn(l.session, l.prompt, time.Now())
		} else if l.prompt != "" {
			return f.Enqueue(l.session, ledger.NewID[fleet.PromptID](), l.prompt)
		}
		return nil
	})
	if err != nil {
		t.retire()
		return nil, abandon(err)
	}

	tap, err := berth.Tap(ctx)
	if err == nil {
		t.begin(m.Sessions[l.session], tap, nil)
		err = d.tag(ctx, m.Fleet, m.Sessions[l.session])
	}
	if err == nil {
		// Or the exit of the tap's bearer could cost a program that ends at once all that it printed.
		err = d.tmux.Settle(ctx)
	}
	if err == nil {
		err = berth.Start(ctx, plan.Program)
	}
	if err != nil {
		d.ledger.Record(t.current(func(f *fleet.Fleet) { l.undo(f, err) }))
		t.retire()
		return nil, abandon(err)
	}
	go t.awaitEnd()
	slog.Info("launched", "session", l.session, "launch", process.Launch, "pid", process.PID)
	return m, nil
}

func (d *daemon) plan(l launch, process fleet.Process) (fleet.Program, agent.Plan, error) {
	trial := d.ledger.Now().Clone()
	if err := l.enter(trial, process); err != nil {
		return fleet.Program{}, agent.Plan{}, err
	}
	s := trial.Sessions[l.session]
	words, err := guide.For(trial, s.ID, d.settings.Agents().AgentNames())
	if err != nil {
		return s.Program, agent.Plan{}, err
	}
	plan, err := d.settings.Agents().Plan(d.home, agent.Request{Session: s, Prompt: l.prompt, Guide: words, Env: l.env})
	if w := dueSetup(trial, s); w != nil && err == nil {
		plan.Program = worktree.AfterSetup(w, plan.Program)
	}
	return s.Program, plan, err
}

func (d *daemon) closeTerminal(launch fleet.LaunchID) {
	go async.Retry(d.life, "close a terminal", func() error { return d.tmux.Kill(d.life, launch) })
}
