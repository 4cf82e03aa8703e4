package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// taskSpans returns a task's mark, its title, and what it waits for and who does it. The mark has
// the task's number if a task waits for another, which it names by that, or if the list is out of their order.
func taskSpans(t *ui.Theme, b board, m *mission, task api.Task) (mark, title, remark ui.Span) {
	mark, title = t.Faint.Span("·"), t.Muted.Span(task.Title)
	switch task.State {
	case fleet.Doing:
		mark, title = t.Accent.Span("▸"), t.Text.Span(task.Title)
	case fleet.Done:
		mark, title = t.Faint.Span("✓"), t.Faint.Span(task.Title)
	case fleet.Todo:
	}
	moved := !slices.IsSortedFunc(m.Tasks, func(a, b api.Task) int { return a.Number - b.Number })
	if moved || slices.ContainsFunc(m.Tasks, func(other api.Task) bool { return len(other.After) > 0 }) {
		mark.Text += fmt.Sprintf(" %d", task.Number)
	}
	remark = t.Faint.Span("")
	if task.NeedsAssignee {
		remark = t.Warning.Span("needs an assignee")
	} else if s := b.byID[task.Assignee]; s != nil {
		remark.Text = s.Name
	}
	if len(task.WaitsFor) > 0 {
		remark.Text = strings.TrimSuffix("waits for "+joinNumbers(task.WaitsFor)+" · "+remark.Text, " · ")
	}
	return mark, title, remark
}

func joinNumbers(numbers []int) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, ", ")
}

func (rd renderer) drawTask(g grid.Grid, m *mission, task api.Task) {
	mark, title, remark := taskSpans(rd.Theme, rd.board, m, task)
	drawItem(g, mark, title, remark)
}

// drawItem gives the remark at most half of the row.
func drawItem(g grid.Grid, mark, title, remark ui.Span) {
	width := min(remark.Width(), g.Width()/2)
	ui.Write(g.After(g.Width()-width), remark)
	ui.Write(g.Part(0, 0, g.Width()-width-min(width, 1), 1), mark, ui.Gap(1), title)
}

func progressBar(t *ui.Theme, m *mission, room int) ui.Line {
	done, total := m.progress()
	count := fmt.Sprintf(" %d/%d", done, total)
	width := ui.Clamp(room-len(count), 0, 16)
	return append(bar(t, t.Accent, width*done/total, width), t.Muted.Span(count))
}

func bar(t *ui.Theme, ink ui.Ink, filled, width int) ui.Line {
	filled = ui.Clamp(filled, 0, width)
	return ui.Line{ink.Span(strings.Repeat("━", filled)), t.Rule.Span(strings.Repeat("─", width-filled))}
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
