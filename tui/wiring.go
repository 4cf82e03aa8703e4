package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// none is the word for no role, Supervisor or mission, on the screen and in a request.
const none = "none"

var declarableRoles = []fleet.Role{fleet.Architect, fleet.Manager, fleet.Worker, fleet.Standalone}

func (m *model) pickRole(s *session) tea.Cmd {
	declare := func(role string) func() tea.Cmd {
		return func() tea.Cmd { return m.requests.changeSession(s, api.SessionChange{Role: &role}) }
	}
	p := m.NewMenu("Role of " + s.Name)
	for _, role := range declarableRoles {
		c := ui.Choice{Key: string(role[:1]), Label: role.Title(), Pick: declare(string(role))}
		if role == s.DeclaredRole {
			p.Cursor, c.Remark = len(p.Choices), m.Faint.Span("declared")
		}
		p.Add(c)
	}
	if s.DeclaredRole == "" {
		p.Cursor = len(p.Choices)
	}
	p.Add(ui.Choice{Key: "n", Label: "None → " + s.DerivedRole.Title(), Remark: m.Faint.Span("follows the wiring"), Pick: declare(none)})
	return m.push(p)
}

func (m *model) sessionChoice(s *session, pick func() tea.Cmd) ui.Choice {
	remark := fmt.Sprintf("%s · %d", s.Role.Title(), s.Number)
	if s.mission != nil {
		remark = s.mission.Name + " · " + remark
	}
	return ui.Choice{Mark: sessionStyle(m.Theme, s).mark(), Label: s.Name, Remark: m.Faint.Span(remark), Pick: pick}
}

func (m *model) pickSupervisor(s *session) tea.Cmd {
	return m.push(m.supervisorPicker("Supervisor of "+s.Name, s, func(other *session) bool { return !other.answersTo(s) }, func(ref string) tea.Cmd {
		return m.requests.changeSession(s, api.SessionChange{Supervisor: &ref})
	}))
}

// supervisorPicker offers nobody, and each other live session on the same host that is fit.
func (m *model) supervisorPicker(title string, s *session, fit func(*session) bool, pick func(ref string) tea.Cmd) *ui.Picker {
	p := m.NewSearch(title, "type to filter")
	for _, other := range m.hosts.board.sessions {
		if other.host != s.host || !other.live() || other.ID == s.ID || !fit(other) {
			continue
		}
		if other.ID == s.Supervisor {
			p.Cursor = len(p.Choices)
		}
		p.Add(m.sessionChoice(other, func() tea.Cmd { return pick(string(other.ID)) }))
	}
	p.Add(ui.Choice{Mark: ui.Gap(1), Label: "None", Remark: m.Faint.Span("it falls to you"), Pick: func() tea.Cmd { return pick(none) }})
	return p
}

func (m *model) pickMission(s *session) tea.Cmd {
	p := m.NewSearch("Mission of "+s.Name, "type to filter, or to name a new one")
	if team := m.hosts.board.team(s); len(team) > 0 {
		p.Checkbox = &ui.Checkbox{Label: fmt.Sprintf("with its team of %d", len(team))}
	}
	attach := func(id fleet.MissionID) tea.Cmd {
		ref := string(id)
		return m.requests.changeSession(s, api.SessionChange{Mission: &ref, WithChildren: p.Checkbox != nil && p.Checkbox.On})
	}
	for _, mission := range m.hosts.board.activeMissions(s.host) {
		if mission == s.mission {
			p.Cursor = len(p.Choices)
		}
		p.Add(ui.Choice{
			Label: mission.Name, Remark: m.Faint.Span(ui.Plural(len(mission.Sessions), "session")),
			Pick: func() tea.Cmd { return attach(mission.ID) },
		})
	}
	if s.mission != nil {
		p.Add(ui.Choice{Label: "Detach (none)", Pick: func() tea.Cmd { return attach("") }})
	}
	p.Create = func(name string) ui.Choice {
		return ui.Choice{Mark: m.Accent.Span("+"), Label: name, Remark: m.Faint.Span("new mission"), Pick: func() tea.Cmd {
			return call(m.requests, s.host, "Creating "+name, api.CreateMission, api.MissionRequest{Name: name},
				func(made api.Mission) tea.Cmd { return attach(made.ID) })
		}}
	}
	return m.push(p)
}

func (m *model) renameSession(s *session) tea.Cmd {
	return m.push(m.NewLineEditor("Rename "+s.Name, s.Name, func(name string) tea.Cmd {
		return m.requests.changeSession(s, api.SessionChange{Name: &name})
	}))
}
