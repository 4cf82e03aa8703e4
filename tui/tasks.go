package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// openTasks stays open, and follows the mission's tasks as agents change them too.
func (m *model) openTasks(opened *mission) tea.Cmd {
	p := m.NewSearch("Tasks of "+opened.Name, "type to filter, or to add a task")
	p.LiveChoices = func() []ui.Choice {
		i := slices.IndexFunc(m.hosts.board.missions, func(now *mission) bool { return now.ID == opened.ID })
		if i < 0 {
			return nil
		}
		var choices []ui.Choice
		for _, task := range m.hosts.board.missions[i].Tasks {
			mark, _, assignee := m.taskLine(task)
			choices = append(choices, ui.Choice{Mark: mark, Label: task.Title, Remark: assignee, Pick: func() tea.Cmd { return m.openTask(opened, task) }})
		}
		return choices
	}
	p.Create = func(title string) ui.Choice {
		return ui.Choice{Mark: m.Accent.Span("+"), Label: title, Remark: m.Faint.Span("new task"), Pick: func() tea.Cmd {
			return call(m.requests, opened.host, "Adding the task", api.AddTask, api.TaskRequest{Mission: string(opened.ID), Title: title}, nil)
		}}
	}
	return m.push(p)
}

func (m *model) openTask(mission *mission, task api.Task) tea.Cmd {
	changing := func(change api.TaskChange) func() tea.Cmd {
		change.Mission, change.Number = string(mission.ID), task.Number
		return func() tea.Cmd {
			return call(m.requests, mission.host, "Changing the task", api.ChangeTask, change, nil)
		}
	}
	return m.push(m.NewMenu(task.Title,
		ui.Choice{Key: "d", Label: "Done", Pick: changing(api.TaskChange{State: fleet.Done})},
		ui.Choice{Key: "s", Label: "Started", Pick: changing(api.TaskChange{State: fleet.Doing})},
		ui.Choice{Key: "t", Label: "To do", Pick: changing(api.TaskChange{State: fleet.Todo})},
		ui.Choice{Key: "a", Label: "Assign it", Pick: func() tea.Cmd {
			p := m.NewSearch("Who does it?", "type to filter")
			for _, onMission := range []bool{true, false} {
				for _, s := range m.hosts.board.sessions {
					if s.host == mission.host && s.live() && (s.Mission == mission.ID) == onMission {
						p.Add(m.sessionChoice(s, changing(api.TaskChange{Assignee: string(s.ID)})))
					}
				}
			}
			p.Add(ui.Choice{Mark: ui.Gap(1), Label: "Nobody", Pick: changing(api.TaskChange{Assignee: none})})
			return m.push(p)
		}},
		ui.Choice{Key: "x", Label: "Remove it", Pick: changing(api.TaskChange{Remove: true})},
	))
}
