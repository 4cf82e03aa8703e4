package daemon

import (
	"path/filepath"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/text"
)

const maxDefaultName = 60

func (d *daemon) spawn(c call, req api.SpawnRequest) (api.Session, error) {
	at, err := d.planSite(c, req)
	if err != nil {
		return api.Session{}, err
	}
	m, id, err := d.start(c, req, at, part{})
	if err != nil {
		return api.Session{}, err
	}
	return m.SessionView(id), nil
}

// part is what a run adds to the change that spawns a session, and to its undoing. Either may be nil.
type part struct {
	enter func(*fleet.Fleet, fleet.SessionID) error
	undo  func(*fleet.Fleet)
}

// start spawns a session, in a new worktree if there is a site for one.
func (d *daemon) start(c call, req api.SpawnRequest, at *site, p part) (m *ledger.State, id fleet.SessionID, err error) {
	spawn, err := d.spawnFor(c, req)
	if err != nil {
		return nil, "", err
	}
	l := launch{
		session: spawn.ID, prompt: typeable(req.Prompt), env: req.Env, size: req.Size,
		enter: func(f *fleet.Fleet, process fleet.Process) error {
			spawn.Process = process
			_, err := f.Spawn(spawn, time.Now())
			if err == nil && at != nil {
				f.Occupy(spawn.ID, at.Worktree)
			}
			if err == nil && p.enter != nil {
				err = p.enter(f, spawn.ID)
			}
			return err
		},
		undo: func(f *fleet.Fleet, _ error) {
			if f.Forget(spawn.ID); p.undo != nil {
				p.undo(f)
			}
		},
	}
	// What the fleet would refuse gets no worktree.
	if at != nil {
		if err = l.enter(d.ledger.Now().Clone(), fleet.Process{}); err == nil {
			spawn.Program.Dir, err = d.build(at, req.Env, l.prompt)
		}
	}
	if err == nil {
		m, err = d.launch(c, l)
	}
	if err != nil && at != nil {
		d.discard(at.ID)
	}
	return m, spawn.ID, err
}

func (d *daemon) spawnFor(c call, req api.SpawnRequest) (fleet.Spawn, error) {
	profile, err := d.profileFor(req)
	if err != nil {
		return fleet.Spawn{}, err
	}
	if req.Role != "" {
		if req.Role, err = fleet.ParseRole(string(req.Role)); err != nil {
			return fleet.Spawn{}, usage(err)
		}
	}
	return fleet.Spawn{
		ID: ledger.NewID[fleet.SessionID](), Name: req.Name, DefaultName: defaultName(profile, req), Declared: req.Role,
		Caller: c.caller, Supervisor: req.Supervisor, Mission: req.Mission,
		Program: fleet.Program{Agent: profile.Name, Args: req.Args, Dir: req.Dir},
	}, fleet.CheckPrompt(req.Prompt)
}

func (d *daemon) profileFor(req api.SpawnRequest) (*agent.Profile, error) {
	catalog := d.settings.Agents()
	switch {
	case req.Agent != "":
		return catalog.Find(req.Agent)
	case len(req.Args) > 0:
		return catalog.Find(agent.Command)
	default:
		return catalog.Find(catalog.Default(d.settings.Config().DefaultAgent, req.Env))
	}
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
