package daemon

import (
	"director/internal/api"
	"director/internal/runs/workflow"
)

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
