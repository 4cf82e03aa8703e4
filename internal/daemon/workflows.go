package daemon

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/workflow"
	"director/internal/text"
)

const maxRunName = 40

func (d *daemon) listWorkflows(call, api.None) (views []api.Workflow, _ error) {
	catalog := workflow.Load(d.home.Config)
	for _, name := range catalog.Names() {
		views = append(views, workflowView(catalog[name]))
	}
	return views, nil
}

func (d *daemon) showWorkflow(_ call, req api.WorkflowRef) (api.Workflow, error) {
	w, err := workflow.Load(d.home.Config).Find(req.Workflow)
	if err != nil {
		return api.Workflow{}, err
	}
	return workflowView(w), nil
}

// startRun spawns the author. The run, its mission and its session enter the fleet in one change.
func (d *daemon) startRun(c call, req api.RunRequest) (api.Run, error) {
	flow, err := workflow.Load(d.home.Config).Find(req.Workflow)
	if err != nil {
		return api.Run{}, err
	}
	spawn := req.SpawnRequest
	spawn.Agent, spawn.Role, spawn.Supervisor = cmp.Or(spawn.Agent, flow.Author.Agent), cmp.Or(spawn.Role, flow.Author.Role.Role), "none"
	spawn.Name, spawn.Worktree = cmp.Or(spawn.Name, titleOf(req.Prompt)), spawn.Worktree || flow.Worktree
	author, err := d.profileFor(spawn)
	if err != nil {
		return api.Run{}, err
	}
	run := fleet.Run{ID: ledger.NewID[fleet.RunID](), Workflow: flow.Name, Task: typeable(req.Prompt), Unwoken: !author.IsAgent()}
	if run.Review, err = d.reviewFor(flow, req, author); err != nil {
		return api.Run{}, err
	}
	at, err := d.planSite(c, spawn)
	if err != nil {
		return api.Run{}, err
	}
	// A shell would run the words around the task too.
	if author.IsAgent() {
		run.Brief = typeable(flow.Author.Prompt.Fill(&run, &cmp.Or(at, &site{}).Worktree))
		spawn.Prompt = run.Brief
	}
	mission := ledger.NewID[fleet.MissionID]()
	m, _, err := d.start(c, spawn, at, part{
		enter: func(f *fleet.Fleet, id fleet.SessionID) error {
			run.Author = id
			if flow.NewMission && req.Mission == "" {
				if err := f.Undertake(mission, id, run.Task, c.caller, time.Now()); err != nil {
					return err
				}
			}
			return f.StartRun(run, time.Now())
		},
		undo: func(f *fleet.Fleet) {
			delete(f.Runs, run.ID)
			delete(f.Missions, mission)
		},
	})
	if err != nil {
		return api.Run{}, err
	}
	return api.RunOf(m.Fleet, m.Runs[run.ID]), nil
}

// titleOf names a run after the start of its task.
func titleOf(task string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(task), "\n")
	return text.Clip(text.Line(first), maxRunName)
}

// reviewFor is nil for a workflow with no review. A reviewer that could never start is refused now,
// and not once the work is done.
func (d *daemon) reviewFor(flow *workflow.Workflow, req api.RunRequest, author *agent.Profile) (*fleet.Review, error) {
	if flow.Reviewer == nil {
		if req.Reviewer != "" || req.Rounds != 0 {
			return nil, usage(fmt.Errorf("the workflow %s has no review, so it takes no reviewer and no rounds", flow.Name))
		}
		return nil, nil
	}
	review := fleet.Review{Brief: flow.Reviewer.Prompt.Text, Rounds: cmp.Or(req.Rounds, flow.Reviewer.Rounds.Count)}
	if err := workflow.CheckRounds(review.Rounds); err != nil {
		return nil, usage(err)
	}
	wanted := api.SpawnRequest{Agent: cmp.Or(req.Reviewer, flow.Reviewer.Agent), Env: req.Env}
	if wanted.Agent == "" && author.Name != agent.Command {
		wanted.Agent = author.Name
	}
	reviewer, err := d.profileFor(wanted)
	if err != nil {
		return nil, err
	} else if reviewer.Path(req.Env) == "" {
		return nil, fmt.Errorf("the reviewer %s is not on your PATH: install it, or name another with --reviewer", reviewer.Name)
	}
	review.Agent = reviewer.Name
	return &review, nil
}
