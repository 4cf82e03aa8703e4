package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

var keepAsItIs = ui.Choice{Key: "n", Label: "Cancel"}

func (m *model) stopOrRemove(s *session) tea.Cmd {
	if !s.live() {
		return m.remove(s)
	}
	stop := func(request api.StopRequest) tea.Cmd {
		request.Session = string(s.ID)
		return call(m, s.host, "Stopping "+s.Name, api.Stop, request, nil)
	}
	p := m.widgets.NewMenu("Stop "+s.Name+"?", ui.Choice{Key: "y", Label: "Stop", Pick: func() tea.Cmd { return stop(api.StopRequest{}) }})
	if team := slices.DeleteFunc(m.board.team(s), func(member *session) bool { return !member.live() }); len(team) > 0 {
		// One of its own reports may take over, but nobody further down.
		fit := func(heir *session) bool { return heir.Supervisor == s.ID || !heir.answersTo(s) }
		p.Add(ui.Choice{Key: "h", Label: "Hand its team over, and stop", Pick: func() tea.Cmd {
			return m.push(m.supervisorPicker("Who takes over from "+s.Name+"?", s, fit, func(heir string) tea.Cmd { return stop(api.StopRequest{Heir: heir}) }))
		}}, ui.Choice{Key: "t", Label: "Stop its team too", Remark: m.Faint.Span(ui.Plural(len(team), "session")), Pick: func() tea.Cmd {
			return stop(api.StopRequest{Team: true})
		}})
	}
	p.Add(keepAsItIs)
	p.Notes = []ui.Span{m.Muted.Span("Its processes end. Its row and its last screen stay.")}
	m.push(p)
	return ask(m, s.host, api.Fallout, s.ref(), func(exposed []api.Session) tea.Cmd {
		if len(exposed) > 0 {
			p.Notes = append([]ui.Span{m.Warning.Span(fallout(exposed))}, p.Notes...)
		}
		return nil
	})
}

// fallout says who will turn red: at once those that need input, and the others when they do.
func fallout(exposed []api.Session) string {
	var now, later []string
	for _, s := range exposed {
		if s.State.NeedsInput() {
			now = append(now, s.Name)
		} else {
			later = append(later, s.Name)
		}
	}
	var sentences []string
	if len(now) > 0 {
		sentences = append(sentences, list(now)+" will turn red.")
	}
	if len(later) > 0 {
		sentences = append(sentences, list(later)+" will turn red on needing input.")
	}
	return strings.Join(sentences, " ")
}

// list is "a", "a and b", or "a, b, c, d and 3 more".
func list(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	if len(names) == 1 {
		return names[0]
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
