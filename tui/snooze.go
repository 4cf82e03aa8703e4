package tui

import (
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
)

func (m *model) toggleSnooze(s *session) tea.Cmd {
	snoozed := !s.Snoozed
	return m.change(s, api.SessionChange{Snoozed: &snoozed})
}

func (m *model) pickSnooze(s *session) tea.Cmd {
	p, snoozed := m.menu("Snooze "+s.Name), true
	p.notes = []span{m.Muted.of("Its next turn ends the snooze sooner.")}
	for i, length := range []struct {
		label   string
		minutes float64
	}{{"15 minutes", 15}, {"1 hour", 60}, {"4 hours", 4 * 60}, {"1 day", 24 * 60}} {
		p.choices = append(p.choices, choice{key: strconv.Itoa(i + 1), label: length.label, pick: func() tea.Cmd {
			return m.change(s, api.SessionChange{Snoozed: &snoozed, SnoozeMinutes: length.minutes})
		}})
	}
	return m.push(p)
}
