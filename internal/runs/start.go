package runs

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/workflow"
	"director/internal/terminals"
	"director/internal/terminals/typing"
	"director/internal/text"
)

const maxRunName = 40

// Start spawns the author. The run, its mission and its session enter the fleet in one change.
func (r *Runs) Start(ctx context.Context, caller fleet.SessionID, req api.RunRequest) (api.Run, error) {
	flow, err := workflow.Load(r.home.Config).Find(req.Workflow)
	if err != nil {
		return api.Run{}, err
	}
	spawn := req.SpawnRequest
	spawn.Agent, spawn.Role, spawn.Supervisor = cmp.Or(spawn.Agent, flow.Author.Agent), cmp.Or(spawn.Role, flow.Author.Role.Role), "none"
	spawn.Name, spawn.Worktree = cmp.Or(spawn.Name, titleOf(req.Prompt)), spawn.Worktree || flow.Worktree
	author, err := r.settings.Profile(spawn)
	if err != nil {
		return api.Run{}, err
	}
	run := fleet.Run{ID: ledger.NewID[fleet.RunID](), Workflow: flow.Name, Task: typing.Typeable(req.Prompt), Unwoken: !author.IsAgent()}
	if run.Review, err = r.reviewFor(flow, req, author); err != nil {
		return api.Run{}, err
	}
	planned, err := r.planWorktree(ctx, spawn)
	if err != nil {
		return api.Run{}, err
	}
	// A shell would run the words around the task too.
	if author.IsAgent() {
		run.Brief = typing.Typeable(flow.Author.Prompt.Fill(&run, &cmp.Or(planned, &plannedWorktree{}).Worktree))
		spawn.Prompt = run.Brief
	}
	mission := ledger.NewID[fleet.MissionID]()
	state, _, err := r.spawnIn(ctx, planned, caller, spawn, terminals.SpawnHooks{
		Enter: func(f *fleet.Fleet, id fleet.SessionID) error {
			run.Author = id
			if flow.NewMission && req.Mission == "" {
				if err := f.Undertake(mission, id, run.Task, caller, time.Now()); err != nil {
					return err
				}
			}
			return f.StartRun(run, time.Now())
		},
		Undo: func(f *fleet.Fleet) {
			delete(f.Runs, run.ID)
			delete(f.Missions, mission)
		},
	})
	if err != nil {
		return api.Run{}, err
	}
	return api.RunOf(state.Fleet, state.Runs[run.ID]), nil
}

// titleOf names a run after the start of its task.
func titleOf(task string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(task), "\n")
	return text.Clip(text.Line(first), maxRunName)
}

// reviewFor is nil for a workflow with no review. A reviewer that could never start is refused now,
// and not once the work is done.
func (r *Runs) reviewFor(flow *workflow.Workflow, req api.RunRequest, author *agent.Profile) (*fleet.Review, error) {
	if flow.Reviewer == nil {
		if req.Reviewer != "" || req.ReviewerModel != "" || req.Rounds != 0 {
			return nil, api.Usage(fmt.Errorf("the workflow %s has no review, so it takes no reviewer and no rounds", flow.Name))
		}
		return nil, nil
	}
	review := fleet.Review{Brief: flow.Reviewer.Prompt.Text, Rounds: cmp.Or(req.Rounds, flow.Reviewer.Rounds.Count)}
	if err := workflow.CheckRounds(review.Rounds); err != nil {
		return nil, api.Usage(err)
	}
	wanted := api.SpawnRequest{Agent: cmp.Or(req.Reviewer, flow.Reviewer.Agent), Model: req.ReviewerModel, Env: req.Env}
	if wanted.Agent == "" && author.Name != agent.Command {
		wanted.Agent = author.Name
	}
	reviewer, err := r.settings.Profile(wanted)
	if err != nil {
		return nil, err
	} else if reviewer.Path(req.Env) == "" {
		return nil, fmt.Errorf("the reviewer %s is not on your PATH: install it, or name another with --reviewer", reviewer.Name)
	}
	review.Agent, review.Model = reviewer.Name, wanted.Model
	return &review, nil
}
