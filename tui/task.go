package tui

import (
	"fmt"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// taskSpans returns a task's mark, its title and who does it.
func taskSpans(t *ui.Theme, b board, task api.Task) (mark, title, assignee ui.Span) {
	mark, title = t.Faint.Span("·"), t.Muted.Span(task.Title)
	switch task.State {
	case fleet.Doing:
		mark, title = t.Accent.Span("▸"), t.Text.Span(task.Title)
	case fleet.Done:
		mark, title = t.Faint.Span("✓"), t.Faint.Span(task.Title)
	case fleet.Todo:
	}
	if task.NeedsAssignee {
		assignee = t.Warning.Span("needs an assignee")
	} else if s := b.byID[task.Assignee]; s != nil {
		assignee = t.Faint.Span(s.Name)
	}
	return mark, title, assignee
}

func (rd renderer) drawTask(g grid.Grid, task api.Task) {
	mark, title, assignee := taskSpans(rd.Theme, rd.board, task)
	width := min(assignee.Width(), g.Width()/2)
	ui.Write(g.After(g.Width()-width), assignee)
	ui.Write(g.Part(0, 0, g.Width()-width-min(width, 1), 1), mark, ui.Gap(1), title)
}

func progressBar(t *ui.Theme, m *mission, room int) ui.Line {
	done, total := m.progress()
	count := fmt.Sprintf(" %d/%d", done, total)
	width := ui.Clamp(room-len(count), 0, 16)
	filled := width * done / total
	return ui.Line{t.Accent.Span(strings.Repeat("━", filled)), t.Rule.Span(strings.Repeat("─", width-filled)), t.Muted.Span(count)}
}

// unfinishedTasks puts the started ones first.
func unfinishedTasks(m *mission) []api.Task {
	var doing, todo []api.Task
	for _, task := range m.Tasks {
		switch task.State {
		case fleet.Doing:
			doing = append(doing, task)
		case fleet.Todo:
			todo = append(todo, task)
		case fleet.Done:
		}
	}
	return append(doing, todo...)
}
