package terminals

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/terminals/typing"
	"director/internal/text"
)

const maxDefaultName = 60

// SpawnHooks are what a worktree or a run adds to a spawn. Any may be left out.
type SpawnHooks struct {
	// MakeFolder makes the folder that the session starts in, once the fleet is known to accept the session.
	MakeFolder func(prompt string) (string, error)
	// Enter is part of the change that adds the session. It is also tried on copies of the fleet.
	Enter func(*fleet.Fleet, fleet.SessionID) error
	// DefaultName is for a session that is given no name.
	DefaultName string
	// Succeeds is the session that this one is tried as the successor of.
	Succeeds fleet.SessionID
	// Undo is part of the change that drops a session whose program could not be started.
	Undo func(*fleet.Fleet)
}

// Spawn starts a new session for the caller, which is empty for the person. It ignores a wish for a worktree.
func (m *Manager) Spawn(ctx context.Context, caller fleet.SessionID, req api.SpawnRequest, hooks SpawnHooks) (*ledger.State, fleet.SessionID, error) {
	spawn, err := m.spawnFor(caller, req)
	if err != nil {
		return nil, "", err
	}
	spawn.DefaultName = cmp.Or(text.Clip(hooks.DefaultName, maxDefaultName), spawn.DefaultName)
	spawn.Succeeds, spawn.Unnamed = hooks.Succeeds, req.Name == "" && hooks.DefaultName == "" && !req.Service
	var folder startFolder
	launch := launchRequest{
		session: spawn.ID, agent: spawn.Program.Agent, prompt: typing.Typeable(req.Prompt), env: req.Env, size: req.Size,
		enter: func(f *fleet.Fleet, process fleet.Process) error {
			if err := folder.check(f); err != nil {
				return err
			}
			spawn.Process = process
			_, err := f.Spawn(spawn, time.Now())
			if err == nil && hooks.Enter != nil {
				err = hooks.Enter(f, spawn.ID)
			}
			f.NotePrompt(spawn.ID, req.Prompt)
			return err
		},
		undo: func(f *fleet.Fleet, _ error) {
			f.Forget(spawn.ID)
			if hooks.Undo != nil {
				hooks.Undo(f)
			}
		},
	}
	if hooks.MakeFolder != nil {
		if err := launch.enter(m.Ledger.Now().Clone(), fleet.Process{}); err != nil {
			return nil, "", err
		}
		if spawn.Program.Dir, err = hooks.MakeFolder(launch.prompt); err != nil {
			return nil, "", err
		}
	}
	folder = findFolder(m.Ledger.Now().Fleet, spawn.Program.Dir)
	state, err := m.launch(ctx, launch)
	return state, spawn.ID, err
}

func (m *Manager) spawnFor(caller fleet.SessionID, req api.SpawnRequest) (fleet.Spawn, error) {
	profile, err := m.Settings.Profile(req)
	if err != nil {
		return fleet.Spawn{}, err
	}
	if req.Service && profile.IsAgent() {
		return fleet.Spawn{}, fmt.Errorf("%s is an agent, which needs its prompts, and a service is a command: give one after --", profile.Name)
	}
	if req.Role != "" {
		if req.Role, err = fleet.ParseRole(string(req.Role)); err != nil {
			return fleet.Spawn{}, api.Usage(err)
		}
	}
	return fleet.Spawn{
		ID: ledger.NewID[fleet.SessionID](), Name: req.Name, DefaultName: defaultName(profile, req), Declared: req.Role,
		Caller: caller, Supervisor: req.Supervisor, Mission: req.Mission, Service: req.Service,
		Program: fleet.Program{Agent: profile.Name, Model: req.Model, Args: req.Args, Dir: req.Dir},
	}, fleet.CheckPrompt(req.Prompt)
}

// defaultName is what tells unnamed sessions apart best: a command's name, or an agent's folder.
func defaultName(profile *agent.Profile, req api.SpawnRequest) string {
	path := req.Dir
	if profile.Name == agent.Command && len(req.Args) > 0 {
		path = req.Args[0]
	}
	if name := text.Clip(text.Line(filepath.Base(path)), maxDefaultName); name != "" && name != "/" {
		return name
	}
	return string(profile.Name)
}
