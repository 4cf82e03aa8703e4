package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

// restart asks first only if the session is live, or if its conversation cannot be resumed.
func (f *flows) restart(s *session) tea.Cmd {
	if !s.live() {
		return f.relaunch(s, false)
	}
	p := f.NewMenu("Restart "+s.Name+"?", ui.Choice{Key: "y", Label: "Restart", Pick: func() tea.Cmd { return f.relaunch(s, false) }}, f.afreshChoice(s), cancelChoice)
	p.Notes = []ui.Span{f.Muted.Span("Its processes end, and its conversation is resumed. It keeps its role, its team and its mission.")}
	return f.open(p)
}

func (f *flows) afreshChoice(s *session) ui.Choice {
	return ui.Choice{Key: "f", Label: "Restart with a new conversation", Pick: func() tea.Cmd { return f.relaunch(s, true) }}
}

func (f *flows) relaunch(s *session, fresh bool) tea.Cmd {
	request := api.RestartRequest{Session: string(s.ID), Size: f.sessionSize(), Fresh: fresh, Env: s.host.sessionEnv(f.env)}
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
		cause, _, _ := strings.Cut(refusal.Message, ": `")
		p.Notes = []ui.Span{f.Warning.Span(capitalize(text.Line(cause)) + ".")}
		return f.open(p)
	})
}

func lostSessionsText(n int) string {
	return "A reboot, or the end of a tmux server, took " + ui.Plural(n, "session") + "."
}

func (f *flows) offerRestore() tea.Cmd {
	var names []string
	var hosts []*host
	for _, s := range f.hosts.board.lost {
		names = append(names, s.Name)
		if !slices.Contains(hosts, s.host) {
			hosts = append(hosts, s.host)
		}
	}
	p := f.NewMenu("Restore the fleet?", ui.Choice{Key: "y", Label: "Restore", Pick: func() tea.Cmd {
		cmds := make([]tea.Cmd, len(hosts))
		for i, h := range hosts {
			cmds[i] = f.restore(h)
		}
		return tea.Batch(cmds...)
	}}, ui.Choice{Key: "n", Label: "Not now", Remark: f.Faint.Span(f.Keys.Label(restore) + " asks again")})
	p.Notes = []ui.Span{
		f.Text.Span(lostSessionsText(len(names))),
		f.Muted.Span(joinNames(names) + " can come back with every conversation, Supervisor, role and mission."),
	}
	return f.open(p)
}

func (f *flows) restore(h *host) tea.Cmd {
	return f.requests.startInSteps("Restoring", func(ctx context.Context, setLabel func(string)) error {
		var failures []error
		err := api.Restore(ctx, h.Client, api.RestoreRequest{Environment: api.Environment{Env: h.sessionEnv(f.env)}}, func(step api.Restored) {
			if step.Error != "" {
				failures = append(failures, fmt.Errorf("%s was not restored: %s", step.Session.Name, step.Error))
			}
			setLabel(fmt.Sprintf("Restoring: %d of %d", step.Done, step.Total))
		})
		return errors.Join(append(failures, err)...)
	})
}
