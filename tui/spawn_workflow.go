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
func (f *spawnForm) chosenWorkflow() api.Workflow {
	if len(f.workflows) == 0 {
		return api.Workflow{}
	}
	return f.workflows[f.workflow.Index()]
}

// loadWorkflows puts those with a review first.
func (f *spawnForm) loadWorkflows() tea.Cmd {
	if f.workflow == nil {
		return nil
	}
	h := f.host
	f.workflows, f.workflow.Options, f.workflow.Value = nil, []ui.Option{{Label: "…"}}, ""
	return ask(f.m.requests, h, api.ListWorkflows, api.None{}, func(catalog []api.Workflow) tea.Cmd {
		if f.host != h || len(catalog) == 0 {
			return nil
		}
		slices.SortStableFunc(catalog, func(a, b api.Workflow) int { return min(b.Rounds, 1) - min(a.Rounds, 1) })
		f.workflows, f.workflow.Options = catalog, nil
		for _, w := range catalog {
			f.workflow.Options = append(f.workflow.Options, ui.Option{Value: string(w.Name), Label: string(w.Name), Remark: cmp.Or(w.Error, w.Description)})
		}
		return nil
	})
}

func (f *spawnForm) startRun(workflow api.Workflow, author api.SpawnRequest) tea.Cmd {
	m, request := f.m, api.RunRequest{Workflow: workflow.Name, SpawnRequest: author}
	if workflow.NewMission {
		request.Mission = ""
	}
	if workflow.Rounds > 0 {
		request.Reviewer = fleet.AgentName(f.reviewer.Value)
	}
	return call(m.requests, f.host, "Starting "+string(workflow.Name), api.StartRun, request, func(r api.Run) tea.Cmd {
		m.outline.show(r.Author)
		return nil
	})
}
