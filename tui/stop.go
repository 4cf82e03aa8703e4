package tui

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
)

var keepAsItIs = choice{key: "n", label: "Cancel"}

func (m *model) stopOrRemove(s *session) tea.Cmd {
	if !s.live() {
		p := m.menu("Remove "+s.Name+"?", choice{key: "y", label: "Remove", pick: func() tea.Cmd {
			return call(m, s.host, "Removing "+s.Name, api.Remove, s.ref(), nil)
		}}, keepAsItIs)
		p.notes = []span{m.Muted.of("Its row and its last screen go, and it cannot be restarted.")}
		return m.push(p)
	}
	p := m.menu("Stop "+s.Name+"?", choice{key: "y", label: "Stop", pick: func() tea.Cmd { return m.stop(s) }}, keepAsItIs)
	p.notes = []span{m.Muted.of("Its processes end. Its row and its last screen stay.")}
	m.push(p)
	return ask(m, s.host, api.Fallout, s.ref(), func(exposed []api.Session) tea.Cmd {
		if len(exposed) > 0 {
			p.notes = append([]span{m.Warning.of(fallout(exposed))}, p.notes...)
		}
		return nil
	})
}

func (m *model) stop(s *session) tea.Cmd {
	return call(m, s.host, "Stopping "+s.Name, api.Stop, api.StopRequest{Session: string(s.ID)}, nil)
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
