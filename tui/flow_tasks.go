package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// openTasks stays open after each change, and also shows the changes that agents make.
func (f *flows) openTasks(opened *mission) tea.Cmd {
	p := f.NewSearch("Tasks of "+opened.Name, "type to filter, or to add a task")
	p.LiveChoices = func() []ui.Choice {
		i := slices.IndexFunc(f.hosts.board.missions, func(now *mission) bool { return now.ID == opened.ID })
		if i < 0 {
			return nil
		}
		var choices []ui.Choice
		for _, task := range f.hosts.board.missions[i].Tasks {
			mark, _, assignee := taskSpans(f.Theme, f.hosts.board, task)
			choices = append(choices, ui.Choice{Mark: mark, Label: task.Title, Remark: assignee, Pick: func() tea.Cmd { return f.openTask(opened, task) }})
		}
		return choices
	}
	p.Create = func(title string) ui.Choice {
		return ui.Choice{Mark: f.Accent.Span("+"), Label: title, Remark: f.Faint.Span("new task"), Pick: func() tea.Cmd {
			return call(f.requests, opened.host, "Adding the task", api.AddTask, api.TaskRequest{Mission: string(opened.ID), Title: title}, nil)
		}}
	}
	return f.open(p)
}

func (f *flows) openTask(mission *mission, task api.Task) tea.Cmd {
	changing := func(change api.TaskChange) func() tea.Cmd {
		change.Mission, change.Number = string(mission.ID), task.Number
		return func() tea.Cmd {
			return call(f.requests, mission.host, "Changing the task", api.ChangeTask, change, nil)
		}
	}
	return f.open(f.NewMenu(task.Title,
		ui.Choice{Key: "d", Label: "Done", Pick: changing(api.TaskChange{State: fleet.Done})},
		ui.Choice{Key: "s", Label: "Started", Pick: changing(api.TaskChange{State: fleet.Doing})},
		ui.Choice{Key: "t", Label: "To do", Pick: changing(api.TaskChange{State: fleet.Todo})},
		ui.Choice{Key: "a", Label: "Assign it", Pick: func() tea.Cmd {
			p := f.NewSearch("Who does it?", "type to filter")
			for _, onMission := range []bool{true, false} {
				for _, s := range f.hosts.board.sessions {
					if s.host == mission.host && s.live() && (s.Mission == mission.ID) == onMission {
						p.Add(f.sessionChoice(s, changing(api.TaskChange{Assignee: string(s.ID)})))
					}
				}
			}
			p.Add(ui.Choice{Mark: ui.Gap(1), Label: "Nobody", Pick: changing(api.TaskChange{Assignee: none})})
			return f.open(p)
		}},
		ui.Choice{Key: "x", Label: "Remove it", Pick: changing(api.TaskChange{Remove: true})},
	))
}
