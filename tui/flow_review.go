package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// offerReview shows the run of a session that is in one already.
func (f *flows) offerReview(s *session) tea.Cmd {
	if s.run != nil {
		return f.openRun(s.run)
	}
	agent, model := f.NewSelector(f.dialogs, "Reviewer", ui.Option{Label: "default"}), f.NewLineInput("", "optional")
	fields := []ui.Field{{Label: "Reviewer", Control: agent}, {Label: "Model", Control: model}}
	form := f.NewForm("Have "+s.Name+" reviewed", "start the review", func() []ui.Field { return fields }, func() tea.Cmd {
		return call(f.requests, s.host, "Starting a review of "+s.Name, api.Review, api.ReviewRequest{
			Session: string(s.ID), Reviewer: fleet.AgentName(agent.Value), ReviewerModel: fleet.Model(strings.TrimSpace(model.Value())), Env: s.host.sessionEnv(f.env),
		}, f.showOutlook)
	})
	form.Note = f.Muted.Span("A new session reads the commits of " + s.Name + " in a copy of its own, and approves them or sends its findings back. Nothing lands until you say so.")
	f.open(form)
	return askQuietly(f.requests, s.host, api.ListAgents, s.host.environment(f.env), func(agents []api.Agent, _ error) {
		for _, a := range agents {
			if a.Installed && a.Name != "shell" {
				agent.Options = append(agent.Options, agentOption(a))
			}
		}
	})
}
