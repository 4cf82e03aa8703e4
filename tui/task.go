package tui

import (
	"director/fleet"
	"director/internal/api"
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
