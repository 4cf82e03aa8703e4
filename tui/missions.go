package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

func (m *model) openMissionMenu() tea.Cmd {
	p, h := m.NewMenu("Missions"), m.hosts.primary()
	if s := m.outline.selectedSession(); s != nil {
		h = s.host
	}
	if selected := m.outline.selectedMission(); selected != nil {
		on := func(key, label string, run func(*mission) tea.Cmd) ui.Choice {
			return ui.Choice{Key: key, Label: label, Pick: func() tea.Cmd { return run(selected) }}
		}
		finish := on("c", "Complete it", m.settingState(fleet.Complete))
		if selected.State != fleet.Active {
			finish = on("r", "Reopen it", m.settingState(fleet.Active))
		}
		p.Title, h = selected.Name, selected.host
		p.Choices = []ui.Choice{
			on("t", "Tasks", m.openTasks), on("w", "Edit the why", m.editWhy), on("l", "Timeline", m.showTimeline),
			on("e", "Rename it", m.renameMission), finish, on("x", "Remove it", m.removeMission),
		}
	}
	p.Add(ui.Choice{Key: "n", Label: "New mission", Pick: func() tea.Cmd { return m.newMission(h) }})
	if closed := slices.DeleteFunc(slices.Clone(m.hosts.board.missions), func(other *mission) bool { return other.State == fleet.Active }); len(closed) > 0 {
		p.Add(ui.Choice{Key: "o", Label: "Reopen an old mission", Pick: func() tea.Cmd { return m.pickReopen(closed) }})
	}
	return m.push(p)
}

func (m *model) changeMission(mission *mission, change api.MissionChange) tea.Cmd {
	change.Mission = string(mission.ID)
	return call(m.requests, mission.host, "Changing "+mission.Name, api.ChangeMission, change, nil)
}

func (m *model) settingState(state fleet.MissionState) func(*mission) tea.Cmd {
	return func(mission *mission) tea.Cmd { return m.changeMission(mission, api.MissionChange{State: state}) }
}

func (m *model) renameMission(mission *mission) tea.Cmd {
	return m.push(m.NewLineEditor("Rename "+mission.Name, mission.Name, func(name string) tea.Cmd {
		return m.changeMission(mission, api.MissionChange{Name: &name})
	}))
}

func (m *model) editWhy(mission *mission) tea.Cmd {
	return m.push(m.NewTextEditor("Why "+mission.Name+"?", mission.Why, func(why string) tea.Cmd {
		return m.changeMission(mission, api.MissionChange{Why: &why})
	}))
}

func (m *model) removeMission(mission *mission) tea.Cmd {
	p := m.NewMenu("Remove the mission "+mission.Name+"?",
		ui.Choice{Key: "y", Label: "Remove", Pick: func() tea.Cmd { return m.settingState(fleet.Removed)(mission) }}, cancelChoice)
	p.Notes = []ui.Span{m.Muted.Span("No session ends, and " + m.Keys.Label(missionMenu) + " can reopen it.")}
	return m.push(p)
}

func (m *model) pickReopen(closed []*mission) tea.Cmd {
	p := m.NewSearch("Reopen a mission", "type to filter")
	for _, mission := range slices.Backward(closed) {
		p.Add(ui.Choice{Label: mission.Name, Remark: m.Faint.Span(string(mission.State)), Pick: func() tea.Cmd {
			m.outline.selectLater(rowID{Group: groupID(mission.ID)})
			return m.settingState(fleet.Active)(mission)
		}})
	}
	return m.push(p)
}

func (m *model) newMission(h *host) tea.Cmd {
	name, why := m.NewLineInput("", ""), m.NewTextInput("", "what it is for, which its agents are told")
	fields := []ui.Field{{Label: "Name", Control: name}, {Label: "Why", Control: why}}
	return m.push(m.NewForm("New mission", "create", func() []ui.Field { return fields }, func() tea.Cmd {
		return call(m.requests, h, "Creating "+name.Value(), api.CreateMission, api.MissionRequest{Name: name.Value(), Why: why.Value()}, func(made api.Mission) tea.Cmd {
			m.outline.selectLater(rowID{Group: groupID(made.ID)})
			m.outline.arrange()
			return nil
		})
	}))
}
