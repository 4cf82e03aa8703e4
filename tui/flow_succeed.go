package tui

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// needsAnotherAgent reports whether the session is held up by its account.
func (s *session) needsAnotherAgent() bool {
	return s.PausedBy == fleet.ByLimit || s.PausedBy == fleet.ByReserve || s.live() && s.Trouble == fleet.TroubleUsageLimit
}

func (f *flows) offerSuccession(s *session) tea.Cmd {
	agent := f.NewSelector(f.dialogs, "Agent", ui.Option{Label: string(s.Agent), Remark: "as now"})
	model := f.NewLineInput("", "optional")
	fields := []ui.Field{{Label: "Agent", Control: agent}, {Label: "Model", Control: model}}
	form := f.NewForm("Replace "+s.Name, "replace", func() []ui.Field { return fields }, func() tea.Cmd {
		return f.succeed(s, api.SuccessionRequest{Agent: fleet.AgentName(agent.Value), Model: fleet.Model(strings.TrimSpace(model.Value()))})
	})
	form.Note = f.Muted.Span("A fresh conversation takes its role, team, mission, tasks, mail and worktree, with a hand-over note. " +
		"That may take minutes. " + s.Name + " ends only once its successor has started.")
	f.open(form)
	return askQuietly(f.requests, s.host, api.ListAgents, s.host.environment(f.env), func(agents []api.Agent, _ error) {
		for _, a := range agents {
			if a.Installed && a.Name != s.Agent && a.Name != "shell" {
				agent.Options = append(agent.Options, agentOption(a))
			}
		}
		if s.needsAnotherAgent() && len(agent.Options) > 1 {
			agent.Value = agent.Options[1].Value
		}
	})
}

// succeed never brings its form back, which would take the keys from whatever the person has gone on to.
func (f *flows) succeed(s *session, request api.SuccessionRequest) tea.Cmd {
	request.Session, request.Size, request.Env = string(s.ID), f.sessionSize(), s.host.sessionEnv(f.env)
	failed := "Replacing " + s.Name + s.host.suffix() + " failed. "
	f.handingOver[s.ID] = true
	f.failures.drop(failed)
	var err error
	return f.requests.start("Replacing "+s.Name, func(ctx context.Context) error {
		_, err = api.Succeed.Call(ctx, s.host.Client, request)
		return nil
	}, func() tea.Cmd {
		delete(f.handingOver, s.ID)
		if err != nil {
			f.failures.add(failed + refusalText(err))
		}
		return nil
	})
}

// successorSince returns the session that has taken another's place since the board that was is from, or nil.
func (b board) successorSince(was *session) *session {
	if was == nil || was.Successor != "" || b.byID[was.ID] == nil {
		return nil
	}
	return b.byID[b.byID[was.ID].Successor]
}
