package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

var declarableRoles = []fleet.Role{fleet.Architect, fleet.Manager, fleet.Worker, fleet.Standalone}

func (f *flows) pickRole(s *session) tea.Cmd {
	declare := func(role string) func() tea.Cmd {
		return func() tea.Cmd { return f.requests.changeSession(s, api.SessionChange{Role: &role}) }
	}
	p := f.NewMenu("Role of " + s.Name)
	for _, role := range declarableRoles {
		c := ui.Choice{Key: string(role[:1]), Label: role.Title(), Pick: declare(string(role))}
		if role == s.DeclaredRole {
			p.Cursor, c.Remark = len(p.Choices), f.Faint.Span("declared")
		}
		p.Add(c)
	}
	if s.DeclaredRole == "" {
		p.Cursor = len(p.Choices)
	}
	p.Add(ui.Choice{Key: "n", Label: "None → " + s.DerivedRole.Title(), Remark: f.Faint.Span("follows the wiring"), Pick: declare(none)})
	return f.open(p)
}

func (f *flows) pickSupervisor(s *session) tea.Cmd {
	return f.open(f.supervisorPicker("Supervisor of "+s.Name, s, func(other *session) bool { return !other.answersTo(s) }, func(ref string) tea.Cmd {
		return f.requests.changeSession(s, api.SessionChange{Supervisor: &ref})
	}))
}

// supervisorPicker offers each other live session on the same host that is eligible, and "None".
func (f *flows) supervisorPicker(title string, s *session, eligible func(*session) bool, pick func(ref string) tea.Cmd) *ui.Picker {
	p := f.NewSearch(title, "type to filter")
	for _, other := range f.hosts.board.sessions {
		if other.host != s.host || !other.live() || other.ID == s.ID || !eligible(other) {
			continue
		}
		if other.ID == s.Supervisor {
			p.Cursor = len(p.Choices)
		}
		p.Add(f.sessionChoice(other, func() tea.Cmd { return pick(string(other.ID)) }))
	}
	p.Add(ui.Choice{Mark: ui.Gap(1), Label: "None", Remark: f.Faint.Span("it falls to you"), Pick: func() tea.Cmd { return pick(none) }})
	return p
}

func (f *flows) pickMission(s *session) tea.Cmd {
	p := f.NewSearch("Mission of "+s.Name, "type to filter, or to name a new one")
	if team := f.hosts.board.team(s); len(team) > 0 {
		p.Checkbox = &ui.Checkbox{Label: fmt.Sprintf("with its team of %d", len(team))}
	}
	attach := func(id fleet.MissionID) tea.Cmd {
		ref := string(id)
		return f.requests.changeSession(s, api.SessionChange{Mission: &ref, WithChildren: p.Checkbox != nil && p.Checkbox.On})
	}
	for _, mission := range f.hosts.board.activeMissions(s.host) {
		if mission == s.mission {
			p.Cursor = len(p.Choices)
		}
		p.Add(ui.Choice{
			Label: mission.Name, Remark: f.Faint.Span(ui.Plural(len(mission.Sessions), "session")),
			Pick: func() tea.Cmd { return attach(mission.ID) },
		})
	}
	if s.mission != nil {
		p.Add(ui.Choice{Label: "Detach (none)", Pick: func() tea.Cmd { return attach("") }})
	}
	p.Create = func(name string) ui.Choice {
		return ui.Choice{Mark: f.Accent.Span("+"), Label: name, Remark: f.Faint.Span("new mission"), Pick: func() tea.Cmd {
			return call(f.requests, s.host, "Creating "+name, api.CreateMission, api.MissionRequest{Name: name},
				func(made api.Mission) tea.Cmd { return attach(made.ID) })
		}}
	}
	return f.open(p)
}
