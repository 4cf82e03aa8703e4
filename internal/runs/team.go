package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/terminals"
)

// SpawnWorker starts an agent under a session, which needs nobody's approval for that. So all but the
// request's words come from the session's own launch. Sandboxed means that it asks from inside one.
func (r *Runs) SpawnWorker(ctx context.Context, caller fleet.SessionID, sandboxed bool, wish api.TeamSpawnRequest) (api.Session, error) {
	req, err := r.workerRequest(r.ledger.Now().Fleet, caller, wish)
	if err != nil {
		return api.Session{}, err
	}
	planned, err := r.planWorktree(ctx, req)
	if err != nil {
		return api.Session{}, err
	}
	if planned != nil && sandboxed {
		if planned.confined = true; r.SetsUp(ctx, &planned.Worktree, planned.like) {
			return api.Session{}, fmt.Errorf("a new worktree here has set-up commands, so %w", api.ErrSandboxed)
		}
	}
	state, id, err := r.spawnIn(ctx, planned, caller, req, terminals.SpawnHooks{Enter: func(f *fleet.Fleet, id fleet.SessionID) error {
		if err := f.CheckTeamSize(id); err != nil || wish.Task == 0 {
			return err
		}
		return f.StartOnTask(id, wish.Task, time.Now())
	}})
	if err != nil {
		return api.Session{}, err
	}
	return state.SessionView(id), nil
}

func (r *Runs) workerRequest(f *fleet.Fleet, caller fleet.SessionID, wish api.TeamSpawnRequest) (api.SpawnRequest, error) {
	if err := f.CheckLead(caller); err != nil {
		return api.SpawnRequest{}, err
	}
	lead := f.Sessions[caller]
	req := api.SpawnRequest{Dir: lead.Program.Dir, Name: wish.Name, Agent: wish.Agent, Model: wish.Model, Prompt: wish.Prompt, Env: r.EnvOf(lead)}
	req.Worktree = wish.Worktree
	if lead.IsAgent() {
		req.Agent = cmp.Or(wish.Agent, lead.Process.Guest, lead.Program.Agent)
	}
	profile, err := r.settings.Profile(req)
	if err != nil {
		return req, err
	} else if !profile.IsAgent() {
		return req, fmt.Errorf("%s is no agent, and team spawn starts only those: give --agent one of %s", profile.Name, strings.Join(r.settings.Agents().AgentNames(), ", "))
	}
	if wish.Task != 0 {
		m := f.Missions[lead.Mission]
		if m == nil {
			return req, errors.New("--task names a task of your mission, and you are on none: see `director mission attach`")
		}
		task, err := m.Task(wish.Task)
		if err != nil {
			return req, err
		}
		req.Mission, req.Prompt = string(m.ID), m.FirstPrompt(task, wish.Prompt)
	}
	req.Prompt = terminals.OnlyPrompt(profile, req.Prompt)
	return req, nil
}
