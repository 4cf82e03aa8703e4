package daemon

import (
	"path/filepath"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/text"
)

const maxDefaultName = 60

func (d *daemon) spawn(c call, req api.SpawnRequest) (api.Session, error) {
	profile, err := d.profileFor(req)
	if err != nil {
		return api.Session{}, err
	}
	if err := fleet.CheckPrompt(req.Prompt); err != nil {
		return api.Session{}, err
	}
	if req.Role != "" {
		if req.Role, err = fleet.ParseRole(string(req.Role)); err != nil {
			return api.Session{}, usage(err)
		}
	}
	spawn := fleet.Spawn{
		ID: newID[fleet.SessionID](), Name: req.Name, DefaultName: defaultName(profile, req), Declared: req.Role,
		Caller: c.caller, Supervisor: req.Supervisor, Mission: req.Mission,
		Program: fleet.Program{Agent: profile.Name, Args: req.Args, Dir: req.Dir},
	}
	m, err := d.launch(c, launch{
		session: spawn.ID, prompt: typeable(req.Prompt), env: req.Env, size: req.Size,
		enter: func(f *fleet.Fleet, process fleet.Process) error {
			spawn.Process = process
			_, err := f.Spawn(spawn, time.Now())
			return err
		},
		undo: func(f *fleet.Fleet, _ error) { f.Forget(spawn.ID) },
	})
	if err != nil {
		return api.Session{}, err
	}
	return m.session(spawn.ID), nil
}

func (d *daemon) profileFor(req api.SpawnRequest) (*agent.Profile, error) {
	catalog := d.agents()
	switch {
	case req.Agent != "":
		return catalog.Find(req.Agent)
	case len(req.Args) > 0:
		return catalog.Find(agent.Command)
	default:
		return catalog.Find(catalog.Default(d.config().DefaultAgent, req.Env))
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
