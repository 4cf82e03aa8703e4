package daemon

import (
	"director/internal/api"
	"director/internal/runs/workflow"
)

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

func workflowView(w *workflow.Workflow) api.Workflow {
	view := api.Workflow{Name: w.Name, Description: w.Description, Worktree: w.Worktree, NewMission: w.NewMission, File: w.File, Text: w.Text}
	if w.Reviewer != nil {
		view.Rounds = w.Reviewer.Rounds.Count
	}
	if w.Err != nil {
		view.Error = w.Err.Error()
	}
	return view
}
