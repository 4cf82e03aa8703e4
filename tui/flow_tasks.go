package tui

import (
	"cmp"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// The actions in the list of tasks.
const (
	renameTask ui.ActionName = "rename_task"
	taskUp     ui.ActionName = "task_up"
	taskDown   ui.ActionName = "task_down"
)

// openTasks stays open after each change, and also shows the changes that agents make.
func (f *flows) openTasks(opened *mission) tea.Cmd {
	p := f.NewSearch("Tasks of "+opened.Name, "type to filter, or to add a task")
	p.LiveChoices = func() []ui.Choice {
		m := f.hosts.board.mission(opened.ID)
		if m == nil {
			return nil
		}
		var choices []ui.Choice
		for _, task := range m.Tasks {
			mark, _, remark := taskSpans(f.Theme, f.hosts.board, m, task)
			shift := func(places int) func() tea.Cmd {
				return func() tea.Cmd { return f.editTask(opened, task, api.TaskEdit{Shift: places}) }
			}
			choices = append(choices, ui.Choice{
				ID: strconv.Itoa(task.Number), Mark: mark, Label: task.Title, Remark: remark, Pick: func() tea.Cmd { return f.openTask(opened, task) },
				Shortcuts: []ui.Shortcut{
					{Action: renameTask, Label: "rename", Run: func() tea.Cmd { return f.renameTask(opened, task) }},
					{Action: taskUp, Label: "move up", Run: shift(-1)}, {Action: taskDown, Label: "down", Run: shift(1)},
				},
			})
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
	p := f.NewMenu("Task "+strconv.Itoa(task.Number),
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
		ui.Choice{Key: "e", Label: "Rename it", Pick: func() tea.Cmd { return f.renameTask(mission, task) }},
		ui.Choice{Key: "o", Label: "Make it wait for other tasks", Remark: f.Faint.Span(joinNumbers(task.After)), Pick: func() tea.Cmd { return f.orderTask(mission, task) }},
		ui.Choice{Key: "x", Label: "Remove it", Pick: changing(api.TaskChange{Remove: true})},
	)
	p.Notes = []ui.Span{f.Text.Span(task.Title)}
	return f.open(p)
}

func (f *flows) editTask(mission *mission, task api.Task, edit api.TaskEdit) tea.Cmd {
	edit.Mission, edit.Number = string(mission.ID), task.Number
	return call(f.requests, mission.host, "Changing the task", api.EditTask, edit, nil)
}

func (f *flows) renameTask(mission *mission, task api.Task) tea.Cmd {
	return f.open(f.NewLineEditor("Rename task "+strconv.Itoa(task.Number), task.Title, func(title string) tea.Cmd {
		return f.editTask(mission, task, api.TaskEdit{Title: &title})
	}))
}

// orderTask lists the other tasks. Each pick puts one before the task, or takes that back.
func (f *flows) orderTask(opened *mission, task api.Task) tea.Cmd {
	p := f.NewSearch("What comes before "+task.Title+"?", "type to filter")
	p.LiveChoices = func() []ui.Choice {
		m := cmp.Or(f.hosts.board.mission(opened.ID), opened)
		if i := slices.IndexFunc(m.Tasks, func(now api.Task) bool { return now.Number == task.Number }); i >= 0 {
			task = m.Tasks[i]
		}
		var choices []ui.Choice
		for _, other := range m.Tasks {
			if other.Number == task.Number {
				continue
			}
			mark, after := f.Muted.Span("[ ]"), append(slices.Clone(task.After), other.Number)
			if slices.Contains(task.After, other.Number) {
				mark, after = f.Accent.Span("[x]"), slices.DeleteFunc(after, func(n int) bool { return n == other.Number })
			}
			choices = append(choices, ui.Choice{Mark: mark, Label: other.Title, Remark: f.Faint.Span(string(other.State)), Pick: func() tea.Cmd {
				return call(f.requests, m.host, "Ordering the task", api.ChangeTask, api.TaskChange{Mission: string(m.ID), Number: task.Number, After: &after}, nil)
			}})
		}
		return choices
	}
	return f.open(p)
}
