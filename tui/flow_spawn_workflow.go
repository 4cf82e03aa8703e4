package tui

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// chosenWorkflow is the zero one for a plain session, and until the catalog has come.
func (form *spawnForm) chosenWorkflow() api.Workflow {
	if len(form.workflows) == 0 {
		return api.Workflow{}
	}
	return form.workflows[form.workflow.Index()]
}

// loadWorkflows puts those with a review first.
func (form *spawnForm) loadWorkflows() tea.Cmd {
	if form.workflow == nil {
		return nil
	}
	h := form.host
	form.workflows, form.workflow.Options, form.workflow.Value = nil, []ui.Option{{Label: "…"}}, ""
	return ask(form.flows.requests, h, api.ListWorkflows, api.None{}, func(catalog []api.Workflow) tea.Cmd {
		if form.host != h || len(catalog) == 0 {
			return nil
		}
		slices.SortStableFunc(catalog, func(a, b api.Workflow) int { return min(b.Rounds, 1) - min(a.Rounds, 1) })
		form.workflows, form.workflow.Options = catalog, nil
		for _, w := range catalog {
			form.workflow.Options = append(form.workflow.Options, ui.Option{Value: string(w.Name), Label: string(w.Name), Remark: cmp.Or(w.Error, w.Description)})
		}
		return nil
	})
}

func (form *spawnForm) startRun(workflow api.Workflow, author api.SpawnRequest) tea.Cmd {
	request := api.RunRequest{Workflow: workflow.Name, SpawnRequest: author}
	if workflow.NewMission {
		request.Mission = ""
	}
	if workflow.Rounds > 0 {
		request.Reviewer = fleet.AgentName(form.reviewer.Value)
	}
	return call(form.flows.requests, form.host, "Starting "+string(workflow.Name), api.StartRun, request, func(r api.Run) tea.Cmd {
		form.remember()
		form.flows.outline.show(r.Author)
		return nil
	})
}
