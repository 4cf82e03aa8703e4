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

// restart asks first only if the session is live.
func (f *flows) restart(s *session) tea.Cmd {
	restart := func() tea.Cmd {
		request := api.RestartRequest{Session: string(s.ID), Size: f.sessionSize(), Env: s.host.sessionEnv(f.env)}
		return call(f.requests, s.host, "Restarting "+s.Name, api.Restart, request, nil)
	}
	if !s.live() {
		return restart()
	}
	p := f.NewMenu("Restart "+s.Name+"?", ui.Choice{Key: "y", Label: "Restart", Pick: restart}, cancelChoice)
	p.Notes = []ui.Span{f.Muted.Span("Its processes end, and its conversation is resumed. It keeps its role, its team and its mission.")}
	return f.open(p)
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
		err := api.Restore(ctx, h.Client, h.sessionEnv(f.env), func(step api.Restored) {
			if step.Error != "" {
				failures = append(failures, fmt.Errorf("%s was not restored: %s", step.Session.Name, step.Error))
			}
			setLabel(fmt.Sprintf("Restoring: %d of %d", step.Done, step.Total))
		})
		return errors.Join(append(failures, err)...)
	})
}
