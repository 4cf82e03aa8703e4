package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

func (f *flows) stopOrRemove(s *session) tea.Cmd {
	if !s.live() {
		return f.remove(s)
	}
	stop := func(request api.StopRequest) tea.Cmd {
		request.Session = string(s.ID)
		return call(f.requests, s.host, "Stopping "+s.Name, api.Stop, request, nil)
	}
	p := f.NewMenu("Stop "+s.Name+"?", ui.Choice{Key: "y", Label: "Stop", Pick: func() tea.Cmd { return stop(api.StopRequest{}) }})
	p.Add(f.stopAndRemoveChoice(batch{sessions: []*session{s}}))
	if team := slices.DeleteFunc(f.hosts.board.team(s), func(member *session) bool { return !member.live() }); len(team) > 0 {
		// One of its own reports may take over, but nobody further down.
		eligible := func(heir *session) bool { return heir.Supervisor == s.ID || !heir.answersTo(s) }
		p.Add(ui.Choice{Key: "h", Label: "Hand its team over, and stop", Pick: func() tea.Cmd {
			return f.open(f.supervisorPicker("Who takes over from "+s.Name+"?", s, eligible, func(heir string) tea.Cmd { return stop(api.StopRequest{Heir: heir}) }))
		}}, ui.Choice{Key: "t", Label: "Stop its team too", Remark: f.Faint.Span(ui.Plural(len(team), "session")), Pick: func() tea.Cmd {
			return stop(api.StopRequest{Team: true})
		}})
	}
	p.Add(cancelChoice)
	p.Notes = []ui.Span{f.Muted.Span("Its processes end. Its row and its last screen stay, unless it is removed.")}
	say(p, s.Worktree != "", f.Muted, "It is removed only if its worktree is clean and merged.")
	f.open(p)
	return ask(f.requests, s.host, api.Fallout, s.ref(), func(exposed []api.Session) tea.Cmd {
		if len(exposed) > 0 {
			p.Notes = append([]ui.Span{f.Warning.Span(falloutWarning(exposed))}, p.Notes...)
		}
		return nil
	})
}

// falloutWarning says who will turn red: at once those that need input, and the others when they do.
func falloutWarning(exposed []api.Session) string {
	var now, later []string
	for _, s := range exposed {
		if s.State.NeedsInput() {
			now = append(now, s.Title())
		} else {
			later = append(later, s.Title())
		}
	}
	var sentences []string
	if len(now) > 0 {
		sentences = append(sentences, joinNames(now)+" will turn red.")
	}
	if len(later) > 0 {
		sentences = append(sentences, joinNames(later)+" will turn red on needing input.")
	}
	return strings.Join(sentences, " ")
}
