package tui

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

func (f *flows) remove(s *session) tea.Cmd {
	p := f.NewMenu("Remove "+s.Name+"?", ui.Choice{Key: "y", Label: "Remove", Pick: f.removing(s, api.RemoveRequest{})})
	p.Notes = []ui.Span{f.Muted.Span("Its row and its last screen go, and it cannot be restarted.")}
	if f.hosts.board.hasSpentReviewer(s) {
		p.Choices[0].Label, p.Choices[0].Pick = "Remove, with its Reviewers", f.ending(batch{sessions: []*session{s}}, api.EndRequest{Remove: true})
	}
	if s.Worktree == "" {
		p.Add(cancelChoice)
		return f.open(p)
	}
	p.Notes = append(p.Notes, f.Muted.Span("Its worktree goes too, if that is clean, merged and unused."))
	p.Add(ui.Choice{Key: "w", Label: "Remove, and keep the worktree", Pick: f.removing(s, api.RemoveRequest{KeepWorktree: true})},
		ui.Choice{Key: "f", Label: "Remove the worktree by force", Pick: func() tea.Cmd { return f.removeByForce(s) }}, cancelChoice)
	return f.openWithLosses(p, s)
}

func (f *flows) removeByForce(s *session) tea.Cmd {
	p := f.NewMenu("Discard the work of "+s.Name+"?", cancelChoice, ui.Choice{Key: "y", Label: "Discard it", Pick: f.removing(s, api.RemoveRequest{Force: true})})
	p.Notes = []ui.Span{f.Warning.Span("Whatever is uncommitted in its worktree is lost. Its commits are kept.")}
	return f.openWithLosses(p, s)
}

// openWithLosses opens a menu at once, and adds what would be lost with the session's worktree when git has said.
func (f *flows) openWithLosses(p *ui.Picker, s *session) tea.Cmd {
	f.open(p)
	var w api.WorktreeDetail
	return f.requests.start("Looking at the worktree", func(ctx context.Context) error {
		// A quick answer to the menu may have removed the worktree by now. The removal says what else is wrong.
		w, _ = api.ShowWorktree.Call(ctx, s.host.Client, api.WorktreeRef{Worktree: s.Worktree})
		return nil
	}, func() tea.Cmd {
		if len(w.Losses) > 0 {
			p.Notes = slices.Insert(p.Notes, 0, f.Warning.Span(text.Line("Its worktree has "+api.DescribeLosses(w.Losses)+".")))
		}
		if len(w.Ignored) > 0 {
			p.Notes = append(p.Notes, f.Muted.Span(text.Clip(text.Line("Ignored files go with it: "+strings.Join(w.Ignored, ", ")), 120)))
		}
		return nil
	})
}

func (f *flows) removing(s *session, request api.RemoveRequest) func() tea.Cmd {
	request.Session = string(s.ID)
	return func() tea.Cmd {
		return call(f.requests, s.host, "Removing "+s.Name, api.Remove, request, func(removed api.RemovedSession) tea.Cmd {
			var kept []string
			for _, k := range removed.Kept {
				kept = append(kept, "the "+string(k.Kind)+" "+k.Name)
			}
			if len(kept) > 0 {
				f.status.inform(text.Line("Kept " + joinNames(kept) + "."))
			}
			return nil
		})
	}
}
