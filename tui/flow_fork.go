package tui

import (
	"context"
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

// newContinuationForm asks for a session that takes its agent and its folder from a conversation.
func (f *flows) newContinuationForm(title, verb string, h *host, worktree *ui.Selector, start func(api.SpawnRequest) tea.Cmd) *ui.Form {
	name, model, prompt := f.NewLineInput("", "optional"), f.NewLineInput("", "as before"), f.NewTextInput("", "optional")
	fields := []ui.Field{{Label: "Name", Control: name}, {Label: "Model", Control: model}, {Label: "Worktree", Control: worktree}, {Label: "Prompt", Control: prompt}}
	return f.NewForm(title, verb, func() []ui.Field { return fields }, func() tea.Cmd {
		return start(api.SpawnRequest{
			Name: strings.TrimSpace(name.Value()), Model: fleet.Model(strings.TrimSpace(model.Value())), Prompt: strings.TrimSpace(prompt.Value()),
			WorktreeWish: api.WorktreeWish{Worktree: worktree.Value != ""}, Env: h.sessionEnv(f.env), Size: f.sessionSize(),
		})
	})
}

// fork opens its form at once, so that what is typed next never lands on the rail.
func (f *flows) fork(s *session) tea.Cmd {
	worktree := f.worktreeSelector("it shares the folder", "with the commits and changes so far")
	form := f.newContinuationForm("Fork "+s.Name, "fork", s.host, worktree, func(spawn api.SpawnRequest) tea.Cmd {
		var started api.Session
		return f.requests.start("Forking "+s.Name, func(ctx context.Context) (err error) {
			started, err = api.Fork.Call(ctx, s.host.Client, api.ForkRequest{Session: string(s.ID), SpawnRequest: spawn})
			return err
		}, func() tea.Cmd { return f.showStarted(started) })
	})
	f.open(form)
	return askQuietly(f.requests, s.host, api.ListAgents, s.host.environment(f.env), func(agents []api.Agent, _ error) {
		i := slices.IndexFunc(agents, func(a api.Agent) bool { return a.Name == s.Agent })
		// Only the daemon knows whether a shell has run an agent.
		if i < 0 || agents[i].Lacks[api.CanFork] == "" || s.Agent == "shell" || !f.dialogs.Has(form) {
			return
		}
		reason := text.Line(agents[i].Title + " cannot be forked: " + agents[i].Lacks[api.CanFork] + ".")
		f.dialogs.Close(form)
		f.status.inform(reason)
		f.guard.raise(reason, guardTime)
	})
}

// offerImport is for a conversation that is no session's.
func (f *flows) offerImport(about subject) tea.Cmd {
	if about.id == "" {
		f.status.inform("There is no conversation to continue.")
		return nil
	}
	var form *ui.Form
	worktree := f.worktreeSelector("it works in its own folder", "for a copy of the conversation")
	form = f.newContinuationForm("Continue in a new session", "start", about.host, worktree, func(spawn api.SpawnRequest) tea.Cmd {
		return f.importConversation(form, about.host, api.ImportRequest{ID: about.id, SpawnRequest: spawn})
	})
	return f.open(form)
}

// importConversation brings the form back if it is refused, and offers a fork where that would work.
func (f *flows) importConversation(form *ui.Form, h *host, request api.ImportRequest) tea.Cmd {
	var started api.Session
	var err error
	return f.requests.start("Starting a session", func(ctx context.Context) error {
		started, err = api.Import.Call(ctx, h.Client, request)
		return nil
	}, func() tea.Cmd {
		switch refusal := (*api.Error)(nil); {
		case err == nil:
			if !f.dialogs.TakesText() {
				f.dialogs.ClosePages()
			}
			return f.showStarted(started)
		case errors.As(err, &refusal) && refusal.CanFork:
			request.Fork = true
			p := f.NewMenu("Continue a copy?", ui.Choice{Key: "f", Label: "Fork the conversation", Pick: func() tea.Cmd {
				f.dialogs.Close(form)
				return f.importConversation(form, h, request)
			}}, cancelChoice)
			p.Notes = []ui.Span{f.Warning.Span(refusalText(err)), f.Muted.Span("A fork remembers all of it, and leaves it untouched.")}
			f.open(p)
		default:
			f.status.fail(err)
		}
		f.dialogs.Reopen(form)
		return nil
	})
}
