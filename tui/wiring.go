package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
)

// none is the word for no role, Supervisor or mission, on the screen and in a request.
const none = "none"

var declarableRoles = []fleet.Role{fleet.Architect, fleet.Manager, fleet.Worker, fleet.Standalone}

func (m *model) pickRole(s *session) tea.Cmd {
	declare := func(role string) func() tea.Cmd {
		return func() tea.Cmd { return m.change(s, api.SessionChange{Role: &role}) }
	}
	p := m.menu("Role of " + s.Name)
	for _, role := range declarableRoles {
		c := choice{key: string(role[:1]), label: role.Title(), pick: declare(string(role))}
		if role == s.DeclaredRole {
			p.cursor, c.remark = len(p.choices), m.Faint.of("declared")
		}
		p.choices = append(p.choices, c)
	}
	if s.DeclaredRole == "" {
		p.cursor = len(p.choices)
	}
	p.choices = append(p.choices, choice{key: "n", label: "None → " + s.DerivedRole.Title(), remark: m.Faint.of("follows the wiring"), pick: declare(none)})
	return m.push(p)
}

func (m *model) sessionChoice(s *session, pick func() tea.Cmd) choice {
	remark := fmt.Sprintf("%s · %d", s.Role.Title(), s.Number)
	if s.mission != nil {
		remark = s.mission.Name + " · " + remark
	}
	return choice{mark: m.hueOf(s).mark(), label: s.Name, remark: m.Faint.of(remark), pick: pick}
}

func (m *model) pickSupervisor(s *session) tea.Cmd {
	return m.push(m.supervisorPicker("Supervisor of "+s.Name, s, func(other *session) bool { return !other.answersTo(s) }, func(ref string) tea.Cmd {
		return m.change(s, api.SessionChange{Supervisor: &ref})
	}))
}

// supervisorPicker offers nobody, and each other live session on the same host that is fit.
func (m *model) supervisorPicker(title string, s *session, fit func(*session) bool, pick func(ref string) tea.Cmd) *picker {
	p := m.search(title, "type to filter")
	for _, other := range m.board.sessions {
		if other.host != s.host || !other.live() || other.ID == s.ID || !fit(other) {
			continue
		}
		if other.ID == s.Supervisor {
			p.cursor = len(p.choices)
		}
		p.choices = append(p.choices, m.sessionChoice(other, func() tea.Cmd { return pick(string(other.ID)) }))
	}
	p.choices = append(p.choices, choice{mark: gap(1), label: "None", remark: m.Faint.of("it falls to you"), pick: func() tea.Cmd { return pick(none) }})
	return p
}

func (m *model) pickMission(s *session) tea.Cmd {
	p := m.search("Mission of "+s.Name, "type to filter, or to name a new one")
	if team := m.board.team(s); len(team) > 0 {
		p.option = &checkbox{label: fmt.Sprintf("with its team of %d", len(team))}
	}
	attach := func(id fleet.MissionID) tea.Cmd {
		ref := string(id)
		return m.change(s, api.SessionChange{Mission: &ref, WithChildren: p.option != nil && p.option.on})
	}
	for _, mission := range m.board.activeMissions(s.host) {
		if mission == s.mission {
			p.cursor = len(p.choices)
		}
		p.choices = append(p.choices, choice{
			label: mission.Name, remark: m.Faint.of(plural(len(mission.Sessions), "session")),
			pick: func() tea.Cmd { return attach(mission.ID) },
		})
	}
	if s.mission != nil {
		p.choices = append(p.choices, choice{label: "Detach (none)", pick: func() tea.Cmd { return attach("") }})
	}
	p.create = func(name string) choice {
		return choice{mark: m.Accent.of("+"), label: name, remark: m.Faint.of("new mission"), pick: func() tea.Cmd {
			return call(m, s.host, "Creating "+name, api.CreateMission, api.MissionRequest{Name: name},
				func(made api.Mission) tea.Cmd { return attach(made.ID) })
		}}
	}
	return m.push(p)
}

func (m *model) renameSession(s *session) tea.Cmd {
	return m.push(m.lineEditor("Rename "+s.Name, s.Name, func(name string) tea.Cmd {
		return m.change(s, api.SessionChange{Name: &name})
	}))
}
