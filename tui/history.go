package tui

import (
	"cmp"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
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
	return ask(m, s.host, api.ReadInbox, api.InboxRequest{Session: string(s.ID), All: true}, func(mail []api.Mail) tea.Cmd {
		events := make([]event, len(mail))
		for i, item := range mail {
			events[i] = event{item.At, item.FromName, string(item.Kind), item.Text, !item.Read}
		}
		return m.showEvents("Inbox of "+s.Name, events)
	})
}

func (m *model) showTimeline(mission *mission) tea.Cmd {
	return ask(m, mission.host, api.ShowMission, api.MissionRef{Mission: string(mission.ID)}, func(whole api.Mission) tea.Cmd {
		events := make([]event, len(whole.Timeline))
		for i, entry := range whole.Timeline {
			events[i] = event{at: entry.At, who: entry.Name, what: string(entry.Deed), text: entry.Text}
		}
		return m.showEvents("Timeline of "+mission.Name, events)
	})
}

// showEvents puts the latest first.
func (m *model) showEvents(title string, events []event) tea.Cmd {
	return m.push(m.newPager(title, historyWidth, func(width int) []line {
		const indent = 5
		var lines []line
		for _, e := range slices.Backward(events) {
			when := age(e.at, m.around.now())
			heading := line{m.Faint.of(when), gap(indent - len(when)), m.Text.bold().of(cmp.Or(e.who, "you")), m.Muted.of(" " + e.what)}
			if e.unread {
				heading = append(heading, m.Accent.of("  unread"))
			}
			lines = append(lines, heading)
			for _, l := range wrap(m.Text.of(e.text), width-indent) {
				lines = append(lines, append(line{gap(indent)}, l...))
			}
		}
		if len(lines) == 0 {
			return []line{{m.Faint.of("There is nothing yet.")}}
		}
		return lines
	}))
}
