package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
)

// selectedMission is the selected heading's or session's, or nil.
func (m *model) selectedMission() *mission {
	switch r := m.outline.selected(); {
	case r.session != nil:
		return r.session.mission
	case r.group != nil:
		return r.group.mission
	default:
		return nil
	}
}

func (m *model) openMissionMenu() tea.Cmd {
	p, h := m.menu("Missions"), m.hosts[0]
	if s := m.outline.selected().session; s != nil {
		h = s.host
	}
	if selected := m.selectedMission(); selected != nil {
		on := func(key, label string, run func(*mission) tea.Cmd) choice {
			return choice{key: key, label: label, pick: func() tea.Cmd { return run(selected) }}
		}
		finish := on("c", "Complete it", m.settingState(fleet.Complete))
		if selected.State != fleet.Active {
			finish = on("r", "Reopen it", m.settingState(fleet.Active))
		}
		p.title, h = selected.Name, selected.host
		p.choices = []choice{
			on("t", "Tasks", m.openTasks), on("w", "Edit the why", m.editWhy), on("l", "Timeline", m.showTimeline),
			on("e", "Rename it", m.renameMission), finish, on("x", "Remove it", m.removeMission),
		}
	}
	p.choices = append(p.choices, choice{key: "n", label: "New mission", pick: func() tea.Cmd { return m.newMission(h) }})
	if closed := slices.DeleteFunc(slices.Clone(m.board.missions), func(other *mission) bool { return other.State == fleet.Active }); len(closed) > 0 {
		p.choices = append(p.choices, choice{key: "o", label: "Reopen an old mission", pick: func() tea.Cmd { return m.pickReopen(closed) }})
	}
	return m.push(p)
}

func (m *model) changeMission(mission *mission, change api.MissionChange) tea.Cmd {
	change.Mission = string(mission.ID)
	return call(m, mission.host, "Changing "+mission.Name, api.ChangeMission, change, nil)
}

func (m *model) settingState(state fleet.MissionState) func(*mission) tea.Cmd {
	return func(mission *mission) tea.Cmd { return m.changeMission(mission, api.MissionChange{State: state}) }
}

func (m *model) renameMission(mission *mission) tea.Cmd {
	return m.push(m.lineEditor("Rename "+mission.Name, mission.Name, func(name string) tea.Cmd {
		return m.changeMission(mission, api.MissionChange{Name: &name})
	}))
}

func (m *model) editWhy(mission *mission) tea.Cmd {
	return m.push(m.textEditor("Why "+mission.Name+"?", mission.Why, func(why string) tea.Cmd {
		return m.changeMission(mission, api.MissionChange{Why: &why})
	}))
}

func (m *model) removeMission(mission *mission) tea.Cmd {
	p := m.menu("Remove the mission "+mission.Name+"?",
		choice{key: "y", label: "Remove", pick: func() tea.Cmd { return m.settingState(fleet.Removed)(mission) }}, keepAsItIs)
	p.notes = []span{m.Muted.of("No session ends, and " + m.keys.key(missionMenu) + " can reopen it.")}
	return m.push(p)
}

func (m *model) pickReopen(closed []*mission) tea.Cmd {
	p := m.search("Reopen a mission", "type to filter")
	for _, mission := range slices.Backward(closed) {
		p.choices = append(p.choices, choice{label: mission.Name, remark: m.Faint.of(string(mission.State)), pick: func() tea.Cmd {
			m.outline.wanted = rowID{Group: groupID(mission.ID)}
			return m.settingState(fleet.Active)(mission)
		}})
	}
	return m.push(p)
}

func (m *model) newMission(h *host) tea.Cmd {
	name, why := m.newLineInput("", ""), m.newTextInput("", "what it is for, which its agents are told")
	return m.push(&form{
		kit: m.kit, title: "New mission", verb: "create",
		fields: func() []field { return []field{{"Name", lineControl{name, m.keys}}, {"Why", textControl{why}}} },
		submit: func() tea.Cmd {
			return call(m, h, "Creating "+name.Value(), api.CreateMission, api.MissionRequest{Name: name.Value(), Why: why.Value()}, func(made api.Mission) tea.Cmd {
				m.outline.wanted = rowID{Group: groupID(made.ID)}
				m.outline.arrange(m.board)
				return nil
			})
		},
	})
}
