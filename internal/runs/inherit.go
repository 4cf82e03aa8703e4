package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"director/fleet"
	"director/internal/api"
	"director/internal/terminals"
)

// Inheritance is a conversation that a new session is to continue.
type Inheritance struct {
	// Program has the conversation, and says how it was run.
	Program fleet.Program
	// Fork continues a copy.
	Fork        bool
	DefaultName string
	// Worktree is the one that Director made for the conversation's session, if any.
	Worktree *fleet.Worktree
}

// Fork starts a session beside another, with a copy of that one's conversation.
func (r *Runs) Fork(ctx context.Context, caller fleet.SessionID, req api.ForkRequest) (api.Session, error) {
	f, spawn := r.ledger.Now().Fleet, req.SpawnRequest
	s, err := f.FindSession(req.Session, caller)
	if err != nil {
		return api.Session{}, err
	}
	from := Inheritance{Program: s.Program, Fork: true, DefaultName: s.Title() + "-fork", Worktree: f.Worktrees[s.Worktree]}
	if from.Program.Guest != "" {
		from.Program.Args = nil
	}
	if !r.settings.Agents().HasKept(s.Program, req.Env) {
		// A fork may keep nothing of its own before its first turn.
		if from.Program.Conversation = s.Program.Inherited; s.HadTurn || s.Program.Inherited == "" {
			return api.Session{}, cmp.Or(r.settings.Agents().Of(s.Program.ConversationAgent()).Require(api.CanFork),
				fmt.Errorf("session %s has no conversation to fork: its agent has kept none, as before a first prompt", s))
		}
	}
	if supervisor := f.Sessions[s.Supervisor]; caller == "" && supervisor != nil && supervisor.Live() {
		spawn.Supervisor = cmp.Or(spawn.Supervisor, string(supervisor.ID))
	}
	if m := f.Missions[s.Mission]; m != nil && m.State == fleet.Active {
		spawn.Mission = cmp.Or(spawn.Mission, string(m.ID))
	}
	spawn.Dir = ""
	return r.Inherit(ctx, caller, from, spawn)
}

// Inherit starts a session in a conversation. What the request leaves out is as the conversation had it.
func (r *Runs) Inherit(ctx context.Context, caller fleet.SessionID, from Inheritance, req api.SpawnRequest) (api.Session, error) {
	program, ability := from.Program, api.CanResume
	if from.Fork {
		ability = api.CanFork
	}
	if err := r.settings.Agents().Of(program.ConversationAgent()).Require(ability); err != nil {
		return api.Session{}, err
	} else if req.Base != "" || req.Branch != "" || req.Service {
		return api.Session{}, api.Usage(errors.New("a session that continues a conversation takes no base and no branch, and is no service"))
	}
	req.Agent, req.Args, req.Model, req.Dir = program.ConversationAgent(), program.Args, cmp.Or(req.Model, program.Model), cmp.Or(req.Dir, program.Dir)
	named := req
	named.Name = cmp.Or(req.Name, from.DefaultName)
	planned, err := r.planWorktree(ctx, named)
	if err != nil {
		return api.Session{}, err
	}
	if planned != nil {
		planned.forked = true
		// So that the fork's diff, and what counts as merged, have the commits that it was given.
		if w := from.Worktree; w != nil && w.Path == planned.like {
			planned.Base, planned.Origin, planned.forkStart = w.Base, w.Origin, w.Start
		}
	}
	state, id, err := r.spawnIn(ctx, planned, caller, req, terminals.SpawnHooks{
		DefaultName: from.DefaultName,
		Enter: func(f *fleet.Fleet, id fleet.SessionID) error {
			return f.Inherit(id, program.Conversation, program.Folders, from.Fork)
		},
	})
	if err != nil {
		return api.Session{}, err
	}
	return state.SessionView(id), nil
}
