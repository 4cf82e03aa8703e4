package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
)

func (m *model) remove(s *session) tea.Cmd {
	removing := func(request api.RemoveRequest) func() tea.Cmd {
		request.Session = string(s.ID)
		return func() tea.Cmd { return call(m, s.host, "Removing "+s.Name, api.Remove, request, nil) }
	}
	p := m.menu("Remove "+s.Name+"?", choice{key: "y", label: "Remove", pick: removing(api.RemoveRequest{})})
	p.notes = []span{m.Muted.of("Its row and its last screen go, and it cannot be restarted.")}
	if s.Worktree != "" {
		p.notes = append(p.notes, m.Muted.of("Its worktree goes too, if that is clean, merged and unused."))
		p.choices = append(p.choices,
			choice{key: "w", label: "Remove, and keep the worktree", pick: removing(api.RemoveRequest{KeepWorktree: true})},
			choice{key: "f", label: "Remove the worktree by force", pick: func() tea.Cmd {
				sure := m.menu("Discard the work of "+s.Name+"?", keepAsItIs, choice{key: "y", label: "Discard it", pick: removing(api.RemoveRequest{Force: true})})
				sure.notes = []span{m.Warning.of("Whatever is uncommitted or unmerged in " + s.host.shown(s.Worktree, m.around) + " is lost.")}
				return m.push(sure)
			}})
	}
	p.choices = append(p.choices, keepAsItIs)
	return m.push(p)
}
