package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

// restart asks first only where it would end something.
func (m *model) restart(s *session) tea.Cmd {
	restart := func() tea.Cmd {
		request := api.RestartRequest{Session: string(s.ID), Size: m.newSessionSize(), Env: s.host.sessionEnv(m.env)}
		return call(m.requests, s.host, "Restarting "+s.Name, api.Restart, request, nil)
	}
	if !s.live() {
		return restart()
	}
	p := m.NewMenu("Restart "+s.Name+"?", ui.Choice{Key: "y", Label: "Restart", Pick: restart}, cancelChoice)
	p.Notes = []ui.Span{m.Muted.Span("Its processes end, and its conversation is resumed. It keeps its role, its team and its mission.")}
	return m.push(p)
}

func lostSessionsText(n int) string {
	return "A reboot, or the end of Director's tmux, took " + ui.Plural(n, "session") + "."
}

func (m *model) offerRestore() tea.Cmd {
	var names []string
	var hosts []*host
	for _, s := range m.hosts.board.lost {
		if names = append(names, s.Name); !slices.Contains(hosts, s.host) {
			hosts = append(hosts, s.host)
		}
	}
	p := m.NewMenu("Restore the fleet?", ui.Choice{Key: "y", Label: "Restore", Pick: func() tea.Cmd {
		cmds := make([]tea.Cmd, len(hosts))
		for i, h := range hosts {
			cmds[i] = m.restore(h)
		}
		return tea.Batch(cmds...)
	}}, ui.Choice{Key: "n", Label: "Not now", Remark: m.Faint.Span(m.Keys.Label(restore) + " asks again")})
	p.Notes = []ui.Span{
		m.Text.Span(lostSessionsText(len(names))),
		m.Muted.Span(joinNames(names) + " can come back with every conversation, Supervisor, role and mission."),
	}
	return m.push(p)
}

func (m *model) restore(h *host) tea.Cmd {
	return m.requests.startInSteps("Restoring", func(ctx context.Context, setLabel func(string)) error {
		var failures []error
		err := api.Restore(ctx, h.Client, h.sessionEnv(m.env), func(step api.Restored) {
			if step.Error != "" {
				failures = append(failures, fmt.Errorf("%s was not restored: %s", step.Session.Name, step.Error))
			}
			setLabel(fmt.Sprintf("Restoring: %d of %d", step.Done, step.Total))
		})
		return errors.Join(append(failures, err)...)
	})
}
