package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

func (f *flows) remove(s *session) tea.Cmd {
	removing := func(request api.RemoveRequest) func() tea.Cmd {
		request.Session = string(s.ID)
		return func() tea.Cmd { return call(f.requests, s.host, "Removing "+s.Name, api.Remove, request, nil) }
	}
	p := f.NewMenu("Remove "+s.Name+"?", ui.Choice{Key: "y", Label: "Remove", Pick: removing(api.RemoveRequest{})})
	p.Notes = []ui.Span{f.Muted.Span("Its row and its last screen go, and it cannot be restarted.")}
	if s.Worktree != "" {
		p.Notes = append(p.Notes, f.Muted.Span("Its worktree goes too, if that is clean, merged and unused."))
		p.Add(ui.Choice{Key: "w", Label: "Remove, and keep the worktree", Pick: removing(api.RemoveRequest{KeepWorktree: true})},
			ui.Choice{Key: "f", Label: "Remove the worktree by force", Pick: func() tea.Cmd {
				sure := f.NewMenu("Discard the work of "+s.Name+"?", cancelChoice, ui.Choice{Key: "y", Label: "Discard it", Pick: removing(api.RemoveRequest{Force: true})})
				sure.Notes = []ui.Span{f.Warning.Span("Whatever is uncommitted or unmerged in " + s.host.displayPath(s.Worktree, f.env) + " is lost.")}
				return f.open(sure)
			}})
	}
	p.Add(cancelChoice)
	return f.open(p)
}
