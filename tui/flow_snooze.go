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
	return f.openSnoozeMenu(f.NewMenu("Snooze "+s.Name), func(change api.SessionChange) tea.Cmd { return f.requests.changeSession(s, change) })
}

func (f *flows) openSnoozeMenu(p *ui.Picker, snooze func(api.SessionChange) tea.Cmd) tea.Cmd {
	snoozed := true
	p.Notes = append(p.Notes, f.Muted.Span("A new turn ends the snooze sooner."))
	for i, length := range []struct {
		label   string
		minutes float64
	}{{"15 minutes", 15}, {"1 hour", 60}, {"4 hours", 4 * 60}, {"1 day", 24 * 60}} {
		p.Add(ui.Choice{Key: strconv.Itoa(i + 1), Label: length.label, Pick: func() tea.Cmd {
			return snooze(api.SessionChange{Snoozed: &snoozed, SnoozeMinutes: length.minutes})
		}})
	}
	return f.open(p)
}
