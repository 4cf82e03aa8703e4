package tui

import (
	"fmt"
	"slices"

	"director/fleet"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const markRow ui.ActionName = "mark"

const markSign = "✓"

// marks is the sessions that the person has picked, to act on them at once. It may have some that are gone.
type marks map[fleet.SessionID]bool

func (k marks) set(on bool, sessions ...*session) {
	for _, s := range sessions {
		if on {
			k[s.ID] = true
		} else {
			delete(k, s.ID)
		}
	}
}

// toggle marks all the sessions, unless all are marked already.
func (k marks) toggle(sessions ...*session) {
	k.set(slices.ContainsFunc(sessions, func(s *session) bool { return !k[s.ID] }), sessions...)
}

// marked is the marked sessions that exist.
func (o *outline) marked() []*session {
	if len(o.marks) == 0 {
		return nil
	}
	return o.board.where(func(s *session) bool { return o.marks[s.ID] })
}

// hidden is those of the sessions that the filter or a fold hides.
func (o *outline) hidden(sessions []*session) []*session {
	shown := make(map[*session]bool, len(o.rows))
	for _, r := range o.rows {
		shown[r.session] = true
	}
	return slices.DeleteFunc(slices.Clone(sessions), func(s *session) bool { return shown[s] })
}

// toggleMark marks the selected session, or on a heading all of its group that pass the filter.
func (o *outline) toggleMark(withTeam bool) {
	var sessions []*session
	if s := o.selectedSession(); s != nil {
		sessions = append(sessions, s)
	} else {
		for _, r := range o.selected().group.members {
			sessions = append(sessions, r.session)
		}
	}
	if withTeam {
		sessions = o.board.where(func(s *session) bool {
			return slices.ContainsFunc(sessions, func(top *session) bool { return s == top || s.answersTo(top) })
		})
	}
	o.marks.toggle(sessions...)
}

func needsMarkable(m *model) string {
	if r := m.outline.selected(); r.group != nil && len(r.group.members) == 0 {
		return "Nobody is on " + r.group.title + "."
	}
	return needsRow(m)
}

func (m *model) clearMarks() {
	clear(m.outline.marks)
	m.notes.failures.drop(batchFailed)
}

// markCount is for the footer. It is empty if nothing is marked.
func (o *outline) markCount(t *ui.Theme, width int) ui.Line {
	marked := o.marked()
	if len(marked) == 0 {
		return nil
	}
	count := t.Accent.Bold().Span(fmt.Sprintf("%s %d", markSign, len(marked)))
	long, short := ui.Line{count, t.Accent.Span(" marked")}, ui.Line{count}
	if n := len(o.hidden(marked)); n > 0 {
		hidden := t.Warning.Span(fmt.Sprintf(", %d hidden", n))
		long, short = append(long, hidden), append(short, hidden)
	}
	if long.Width() <= width/4 {
		return long
	}
	return short
}

// markedFooter is the actions that the footer offers while there are marks. The last is always shown.
var markedFooter = []ui.ActionName{"reply", "stop", "snooze", "mission", restart, land, markRow, goBack}

// drawMark draws the column that rows have while any is marked, and returns the rest of the row.
func (rd renderer) drawMark(g grid.Grid, s *session) grid.Grid {
	if !rd.anyMarked {
		return g
	}
	if rd.marks[s.ID] {
		g.Put(1, 0, rd.Accent.Bold().Style, markSign)
	}
	return g.After(2)
}

// foldedCount says how many rows a folded group has, and how many of them are marked.
func (rd renderer) foldedCount(g *group) ui.Line {
	line, marked := ui.Line{rd.Faint.Span(fmt.Sprintf("+%d", len(g.members)))}, 0
	for _, r := range g.members {
		if rd.marks[r.session.ID] {
			marked++
		}
	}
	if marked > 0 {
		line = append(line, rd.Accent.Bold().Span(fmt.Sprintf(" %s%d", markSign, marked)))
	}
	return line
}
