package tui

import (
	"cmp"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

const eventsWidth = 90

// event is one entry of an inbox or a timeline.
type event struct {
	at        time.Time
	who, what string
	text      string
	unread    bool
}

// showInbox leaves the mail unread for the session.
func (f *flows) showInbox(s *session) tea.Cmd {
	return ask(f.requests, s.host, api.ReadInbox, api.InboxRequest{Session: string(s.ID), All: true}, func(mail []api.Mail) tea.Cmd {
		events := make([]event, len(mail))
		for i, item := range mail {
			events[i] = event{item.At, f.hosts.board.nameOf(item.From, item.FromName), string(item.Kind), item.Text, !item.Read}
			if item.FromDirector() {
				events[i].who = "Director"
			}
		}
		return f.showEvents("Inbox of "+s.Name, events)
	})
}

func (f *flows) showTimeline(mission *mission) tea.Cmd {
	return ask(f.requests, mission.host, api.ShowMission, api.MissionRef{Mission: string(mission.ID)}, func(whole api.Mission) tea.Cmd {
		events := make([]event, len(whole.Timeline))
		for i, entry := range whole.Timeline {
			events[i] = event{at: entry.At, who: f.hosts.board.nameOf(entry.Session, entry.Name), what: string(entry.Deed), text: entry.Text}
		}
		return f.showEvents("Timeline of "+mission.Name, events)
	})
}

// showEvents puts the latest first.
func (f *flows) showEvents(title string, events []event) tea.Cmd {
	return f.open(f.NewPager(title, eventsWidth, func(width int) ui.Document {
		const indent = 5
		var lines []ui.Line
		for _, e := range slices.Backward(events) {
			when := age(e.at, f.env.now())
			heading := ui.Line{f.Faint.Span(when), ui.Gap(indent - len(when)), f.Text.Bold().Span(cmp.Or(e.who, "you")), f.Muted.Span(" " + e.what)}
			if e.unread {
				heading = append(heading, f.Accent.Span("  unread"))
			}
			lines = append(lines, heading)
			for _, l := range ui.Wrap(f.Text.Span(e.text), width-indent) {
				lines = append(lines, append(ui.Line{ui.Gap(indent)}, l...))
			}
		}
		if len(lines) == 0 {
			lines = []ui.Line{{f.Faint.Span("There is nothing yet.")}}
		}
		return ui.Document{Lines: lines}
	}))
}
