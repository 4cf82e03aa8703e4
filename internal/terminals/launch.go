package terminals

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/desk"
	"director/internal/agent/guide"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/system/limits"
	"director/internal/terminals/pane"
	"director/internal/terminals/setup"
	"director/internal/terminals/tmux"
)

// launchRequest asks for one start of a session's program.
type launchRequest struct {
	session fleet.SessionID
	agent   fleet.AgentName
	prompt  string
	env     agent.Env
	size    api.Size
	// enter puts the session into the fleet, running as the process. It is first called on a copy,
	// to refuse what would be refused before anything is started.
	enter func(*fleet.Fleet, fleet.Process) error
	// makeWay, if set, is called once the new terminal is open and nothing is left that would refuse the launch.
	makeWay func(context.Context) error
	// undo follows enter if the program could not be started after all.
	undo func(f *fleet.Fleet, cause error)
}

const launchTimeout = 30 * time.Second

// launch holds the program back until it is on disk, tagged and tapped. So none runs unlisted,
// none misses its own session, and no output is lost.
func (m *Manager) launch(ctx context.Context, req launchRequest) (*ledger.State, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), launchTimeout)
	defer cancel()
	if err := m.awaitAdopted(ctx); err != nil {
		return nil, err
	}
	id := ledger.NewID[fleet.LaunchID]()
	arrival := m.dock.Expect(id)
	defer arrival.Close()
	t, plan, process, err := m.open(ctx, req, id)
	if err != nil {
		desk.Of(m.Home, id).Remove()
		return nil, err
	}
	state, err := m.commit(ctx, req, t, plan, process)
	if err == nil {
		if err = t.startProgram(ctx, arrival, plan.Program); err != nil {
			t.launch.Record(func(f *fleet.Fleet) { req.undo(f, err) })
		}
	}
	if err != nil {
		t.retire()
		t.group.Stop()
		m.closeTerminal(ctx, t.terminal)
		return nil, err
	}
	m.group.Go(t.run)
	slog.Info("launched", "session", req.session, "launch", id, "pid", process.PID)
	return state, nil
}

// open tries the launch on a copy of the fleet, and opens a terminal in which the launcher waits.
func (m *Manager) open(ctx context.Context, req launchRequest, id fleet.LaunchID) (_ *tracker, plan agent.Plan, process fleet.Process, err error) {
	trial := m.Ledger.Now().Clone()
	process = fleet.Process{Launch: id, Agent: m.Settings.Agents().Of(req.agent).IsAgent(), TeamCommands: trial.Policy.TeamCommands}
	if err = req.enter(trial, process); err == nil {
		plan, err = m.plan(trial, req)
	}
	if err == nil {
		err = cmp.Or(limits.CheckRoom(m.trackerCount()), m.Installer.Install())
	}
	if err != nil {
		return nil, plan, process, err
	}
	terminal, launcher, err := m.tmux.Open(ctx, id, tmux.Size(req.size))
	if err != nil {
		return nil, plan, process, limits.NameForTerminal(err)
	}
	process.PID, process.Birth, process.TmuxPID, process.TmuxBirth = launcher.PID, launcher.Birth, terminal.Server().PID, terminal.Server().Birth
	planned := *trial.Sessions[req.session]
	planned.Process, planned.Program.Conversation = process, plan.Conversation
	return m.track(trial, &planned, terminal), plan, process, nil
}

func (m *Manager) plan(trial *fleet.Fleet, req launchRequest) (agent.Plan, error) {
	s, agents := trial.Sessions[req.session], m.Settings.Agents()
	placed := trial.AfterSuccession(s.ID, time.Now())
	words, err := guide.For(placed, s.ID, agents.AgentNames())
	if err != nil {
		return agent.Plan{}, err
	}
	request := agent.Request{Session: s, Prompt: req.prompt, Guide: words, Env: req.env}
	if w := trial.Worktrees[placed.Sessions[s.ID].Worktree]; w != nil {
		request.Origin = w.Origin
	}
	plan, err := agents.Plan(m.Home, request)
	if w := dueSetup(trial, s); w != nil && err == nil {
		plan.Program = setup.Before(w, plan.Program)
	}
	return plan, err
}

// commit puts the session on disk, unless its files cannot be watched.
func (m *Manager) commit(ctx context.Context, req launchRequest, t *tracker, plan agent.Plan, process fleet.Process) (*ledger.State, error) {
	// A recorded terminal that went with its launcher would be taken for one that a reboot took.
	err := cmp.Or(t.observer.startWatching(), t.openLetterbox(), t.terminal.Keep(ctx))
	if err == nil && req.makeWay != nil {
		err = req.makeWay(ctx)
	}
	if err != nil {
		return nil, err
	}
	return m.Ledger.Change(func(f *fleet.Fleet) error {
		if err := req.enter(f, process); err != nil {
			return err
		}
		f.Remember(req.session, "", plan.Conversation)
		if len(plan.Folders) > 0 {
			f.KeepFolders(req.session, plan.Folders)
		}
		if plan.Prompted {
			f.ExpectTurn(req.session, req.prompt, time.Now())
		} else if plan.Prompt != "" {
			return f.Enqueue(req.session, ledger.NewID[fleet.PromptID](), plan.Prompt)
		}
		return nil
	})
}

func (t *tracker) startProgram(ctx context.Context, arrival *pane.Arrival, program pane.Program) error {
	if err := t.tag(ctx); err != nil {
		return err
	}
	tap, err := arrival.Tap(ctx)
	if err != nil {
		return err
	}
	t.observer.hear(nil)
	t.readTap(tap)
	// Wait until tmux has collected the tap's helper, or a program that exits at once can lose its output.
	if err := t.terminal.Settle(ctx); err != nil {
		return err
	}
	return arrival.Start(ctx, program)
}

func (m *Manager) awaitAdopted(ctx context.Context) error {
	select {
	case <-m.adopted:
		return nil
	case <-ctx.Done():
		return errors.New("tmux does not answer or cannot be started: see " + m.Home.Log())
	}
}
