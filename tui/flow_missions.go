package tui

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

func (f *flows) openMissionMenu() tea.Cmd { return f.openMenuOf(f.outline.selectedMission()) }

// openMenuOf takes nil for no mission.
func (f *flows) openMenuOf(selected *mission) tea.Cmd {
	p := f.NewMenu("Missions")
	if selected != nil {
		on := func(key, label string, run func(*mission) tea.Cmd) ui.Choice {
			return ui.Choice{Key: key, Label: label, Pick: func() tea.Cmd { return run(selected) }}
		}
		settle := on("c", "Complete it", f.completeMission)
		if selected.State != fleet.Active {
			settle = on("r", "Reopen it", f.settingState(fleet.Active))
		}
		p.Title = selected.Name
		p.Choices = []ui.Choice{
			on("t", "Tasks", f.openTasks), on("w", "Edit the why", f.editWhy), on("l", "Timeline", f.showTimeline),
			on("b", "Budget", f.editBudget), on("d", "Record a decision", f.recordDecision), on("s", "Show the decisions", f.showDecisions),
			on("e", "Rename it", f.renameMission), on("f", "Finish it: stop, tidy and complete", f.offerFinish), settle, on("x", "Remove it", f.removeMission),
		}
	}
	p.Add(ui.Choice{Key: "n", Label: "New mission", Pick: f.newMission})
	if len(f.closedMissions()) > 0 {
		p.Add(ui.Choice{Key: "o", Label: "Reopen an old mission", Pick: f.pickReopen})
	}
	return f.open(p)
}

func (f *flows) closedMissions() []*mission {
	return slices.DeleteFunc(slices.Clone(f.hosts.board.missions), func(m *mission) bool { return m.State == fleet.Active })
}

func needsClosedMission(m *model) string {
	if len(m.flows.closedMissions()) == 0 {
		return "No mission is complete or removed."
	}
	return ""
}

func needsActiveMission(m *model) string {
	if selected := m.outline.selectedMission(); selected != nil && selected.State != fleet.Active {
		return selected.Name + " is " + string(selected.State) + " already."
	}
	return needsMission(m)
}

// completeMission asks first if there is work left.
func (f *flows) completeMission(m *mission) tea.Cmd {
	complete := func() tea.Cmd { return f.settingState(fleet.Complete)(m) }
	var sessions []api.Session
	for _, s := range f.hosts.board.sessions {
		sessions = append(sessions, *s.Session)
	}
	left := cmp.Or(f.hosts.board.mission(m.ID), m).WorkLeft(sessions)
	if left == "" {
		return complete()
	}
	p := f.NewMenu("Complete "+m.Name+"?", ui.Choice{Key: "y", Label: "Complete it; its sessions go on", Pick: complete}, cancelChoice)
	say(p, true, f.Warning, "It has %s.", left)
	return f.open(p)
}

func (f *flows) changeMission(mission *mission, change api.MissionChange) tea.Cmd {
	change.Mission = string(mission.ID)
	return call(f.requests, mission.host, "Changing "+mission.Name, api.ChangeMission, change, nil)
}

func (f *flows) settingState(state fleet.MissionState) func(*mission) tea.Cmd {
	return func(mission *mission) tea.Cmd { return f.changeMission(mission, api.MissionChange{State: state}) }
}

func (f *flows) editWhy(mission *mission) tea.Cmd {
	return f.open(f.NewTextEditor("Why "+mission.Name+"?", mission.Why, func(why string) tea.Cmd {
		return f.changeMission(mission, api.MissionChange{Why: &why})
	}))
}

func (f *flows) removeMission(mission *mission) tea.Cmd {
	p := f.NewMenu("Remove the mission "+mission.Name+"?",
		ui.Choice{Key: "y", Label: "Remove", Pick: func() tea.Cmd { return f.settingState(fleet.Removed)(mission) }}, cancelChoice)
	p.Notes = []ui.Span{f.Muted.Span("No session ends, and " + f.Keys.Label(missionMenu) + " can reopen it.")}
	return f.open(p)
}

func (f *flows) pickReopen() tea.Cmd {
	p := f.NewSearch("Reopen a mission", "type to filter")
	for _, mission := range slices.Backward(f.closedMissions()) {
		p.Add(ui.Choice{Label: mission.Name, Remark: f.Faint.Span(string(mission.State)), Pick: func() tea.Cmd {
			f.outline.selectLater(rowID{Group: groupID(mission.ID)})
			return f.settingState(fleet.Active)(mission)
		}})
	}
	return f.open(p)
}

// newMission makes one on the host of the selected row.
func (f *flows) newMission() tea.Cmd {
	h := f.hosts.primary()
	if s := f.outline.selectedSession(); s != nil {
		h = s.host
	} else if m := f.outline.selectedMission(); m != nil {
		h = m.host
	}
	name, why := f.NewLineInput("", ""), f.NewTextInput("", "what it is for, which its agents are told")
	fields := []ui.Field{{Label: "Name", Control: name}, {Label: "Why", Control: why}}
	return f.open(f.NewForm("New mission", "create", func() []ui.Field { return fields }, func() tea.Cmd {
		return call(f.requests, h, "Creating "+name.Value(), api.CreateMission, api.MissionRequest{Name: name.Value(), Why: why.Value()}, func(made api.Mission) tea.Cmd {
			f.outline.selectLater(rowID{Group: groupID(made.ID)})
			f.outline.arrange()
			return nil
		})
	}))
}
