package tui

import (
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

func (f *flows) toggleSnooze(s *session) tea.Cmd {
	snoozed := !s.Snoozed
	return f.requests.changeSession(s, api.SessionChange{Snoozed: &snoozed})
}

func (f *flows) pickSnooze(s *session) tea.Cmd {
	p, snoozed := f.NewMenu("Snooze "+s.Name), true
	p.Notes = []ui.Span{f.Muted.Span("Its next turn ends the snooze sooner.")}
	for i, length := range []struct {
		label   string
		minutes float64
	}{{"15 minutes", 15}, {"1 hour", 60}, {"4 hours", 4 * 60}, {"1 day", 24 * 60}} {
		p.Add(ui.Choice{Key: strconv.Itoa(i + 1), Label: length.label, Pick: func() tea.Cmd {
			return f.requests.changeSession(s, api.SessionChange{Snoozed: &snoozed, SnoozeMinutes: length.minutes})
		}})
	}
	return f.open(p)
}
