package tui

import (
	"cmp"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

const historyWidth = 90

// event is one entry of an inbox or a timeline.
type event struct {
	at        time.Time
	who, what string
	text      string
	unread    bool
}

// showInbox only looks: the mail stays unread for the session.
func (m *model) showInbox(s *session) tea.Cmd {
	return ask(m.requests, s.host, api.ReadInbox, api.InboxRequest{Session: string(s.ID), All: true}, func(mail []api.Mail) tea.Cmd {
		events := make([]event, len(mail))
		for i, item := range mail {
			events[i] = event{item.At, item.FromName, string(item.Kind), item.Text, !item.Read}
		}
		return m.showEvents("Inbox of "+s.Name, events)
	})
}

func (m *model) showTimeline(mission *mission) tea.Cmd {
	return ask(m.requests, mission.host, api.ShowMission, api.MissionRef{Mission: string(mission.ID)}, func(whole api.Mission) tea.Cmd {
		events := make([]event, len(whole.Timeline))
		for i, entry := range whole.Timeline {
			events[i] = event{at: entry.At, who: entry.Name, what: string(entry.Deed), text: entry.Text}
		}
		return m.showEvents("Timeline of "+mission.Name, events)
	})
}

// showEvents puts the latest first.
func (m *model) showEvents(title string, events []event) tea.Cmd {
	return m.push(m.NewPager(title, historyWidth, func(width int) ui.Document {
		const indent = 5
		var lines []ui.Line
		for _, e := range slices.Backward(events) {
			when := age(e.at, m.env.now())
			heading := ui.Line{m.Faint.Span(when), ui.Gap(indent - len(when)), m.Text.Bold().Span(cmp.Or(e.who, "you")), m.Muted.Span(" " + e.what)}
			if e.unread {
				heading = append(heading, m.Accent.Span("  unread"))
			}
			lines = append(lines, heading)
			for _, l := range ui.Wrap(m.Text.Span(e.text), width-indent) {
				lines = append(lines, append(ui.Line{ui.Gap(indent)}, l...))
			}
		}
		if len(lines) == 0 {
			lines = []ui.Line{{m.Faint.Span("There is nothing yet.")}}
		}
		return ui.Document{Lines: lines}
	}))
}
