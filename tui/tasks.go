package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
)

// openTasks stays open, and follows the mission's tasks as agents change them too.
func (m *model) openTasks(opened *mission) tea.Cmd {
	p := m.search("Tasks of "+opened.Name, "type to filter, or to add a task")
	p.live = func() []choice {
		i := slices.IndexFunc(m.board.missions, func(now *mission) bool { return now.ID == opened.ID })
		if i < 0 {
			return nil
		}
		var choices []choice
		for _, task := range m.board.missions[i].Tasks {
			mark, _, assignee := m.taskLine(task)
			choices = append(choices, choice{mark: mark, label: task.Title, remark: assignee, pick: func() tea.Cmd { return m.openTask(opened, task) }})
		}
		return choices
	}
	p.create = func(title string) choice {
		return choice{mark: m.Accent.of("+"), label: title, remark: m.Faint.of("new task"), pick: func() tea.Cmd {
			return call(m, opened.host, "Adding the task", api.AddTask, api.TaskRequest{Mission: string(opened.ID), Title: title}, nil)
		}}
	}
	return m.push(p)
}

func (m *model) openTask(mission *mission, task api.Task) tea.Cmd {
	changing := func(change api.TaskChange) func() tea.Cmd {
		change.Mission, change.Number = string(mission.ID), task.Number
		return func() tea.Cmd { return call(m, mission.host, "Changing the task", api.ChangeTask, change, nil) }
	}
	return m.push(m.menu(task.Title,
		choice{key: "d", label: "Done", pick: changing(api.TaskChange{State: fleet.Done})},
		choice{key: "s", label: "Started", pick: changing(api.TaskChange{State: fleet.Doing})},
		choice{key: "t", label: "To do", pick: changing(api.TaskChange{State: fleet.Todo})},
		choice{key: "a", label: "Assign it", pick: func() tea.Cmd {
			p := m.search("Who does it?", "type to filter")
			for _, crew := range []bool{true, false} {
				for _, s := range m.board.sessions {
					if s.host == mission.host && s.live() && (s.Mission == mission.ID) == crew {
						p.choices = append(p.choices, m.sessionChoice(s, changing(api.TaskChange{Assignee: string(s.ID)})))
					}
				}
			}
			p.choices = append(p.choices, choice{mark: gap(1), label: "Nobody", pick: changing(api.TaskChange{Assignee: none})})
			return m.push(p)
		}},
		choice{key: "x", label: "Remove it", pick: changing(api.TaskChange{Remove: true})},
	))
}
