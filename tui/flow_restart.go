package tui

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

// restart asks first only if the session is live, was cut off, or cannot resume its conversation.
func (f *flows) restart(s *session) tea.Cmd {
	if !s.live() && !s.CutOff {
		return f.relaunch(s, api.RestartRequest{})
	}
	p := f.NewMenu("Restart " + s.Name + "?")
	if s.live() {
		p.Notes = []ui.Span{f.Muted.Span("Its processes end, and its conversation is resumed. It keeps its role, its team and its mission.")}
	}
	if s.CutOff {
		p.Notes = append(p.Notes, f.Text.Span("Its last turn was cut off."))
		p.Add(ui.Choice{Key: "c", Label: "Restart, and tell it to go on", Pick: func() tea.Cmd { return f.relaunch(s, api.RestartRequest{Continue: true}) }})
	}
	p.Add(ui.Choice{Key: "y", Label: "Restart", Pick: func() tea.Cmd { return f.relaunch(s, api.RestartRequest{}) }}, f.afreshChoice(s), cancelChoice)
	return f.open(p)
}

func (f *flows) afreshChoice(s *session) ui.Choice {
	return ui.Choice{Key: "f", Label: "Restart with a new conversation", Pick: func() tea.Cmd { return f.relaunch(s, api.RestartRequest{Fresh: true}) }}
}

func (f *flows) relaunch(s *session, request api.RestartRequest) tea.Cmd {
	request.Session, request.Size, request.Env = string(s.ID), f.sessionSize(), s.host.sessionEnv(f.env)
	var refusal *api.Error
	return f.requests.start("Restarting "+s.Name, func(ctx context.Context) error {
		if _, err := api.Restart.Call(ctx, s.host.Client, request); !errors.As(err, &refusal) || !refusal.CannotResume {
			return err
		}
		return nil
	}, func() tea.Cmd {
		if refusal == nil {
			return nil
		}
		p := f.NewMenu("Restart "+s.Name+" afresh?", cancelChoice, f.afreshChoice(s))
		p.Notes = []ui.Span{f.Warning.Span(refusalText(refusal))}
		return f.open(p)
	})
}
