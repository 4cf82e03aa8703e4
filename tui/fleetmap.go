package tui

import (
	"slices"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	minCardWidth = 48
	maxCardWidth = 76
	// A card narrower than this shows badges in place of the roles' names.
	minRoleNames = 40
	maxWhyLines  = 2
	maxCardTasks = 5
)

// card is a group's place on the map.
type card struct {
	group       *group
	column, top int
	why         []ui.Line
	// tasks is the open ones that are listed, and more is how many are not.
	tasks []api.Task
	more  int
}

// crewTop is the row, within the card, of its first session.
func (c card) membersTop() int {
	if len(c.why) == 0 {
		return 1
	}
	return len(c.why) + 2
}

func (c card) memberRows() int { return max(len(c.group.members), 1) }

func (c card) height() int {
	switch {
	case c.group.folded:
		return 2
	case c.group.mission == nil || len(c.group.mission.Tasks) == 0:
		return c.membersTop() + c.memberRows() + 1
	default:
		return c.membersTop() + c.memberRows() + 1 + len(c.tasks) + 2
	}
}

// fleetMap is the cards, flowed into columns.
type fleetMap struct {
	cards                      []card
	columns, cardWidth, height int
}

// layOutMap puts each card in the column that is shortest so far.
func (m *model) layOutMap(width int) fleetMap {
	columns := ui.Clamp(width/(minCardWidth+1), 1, len(m.outline.groups))
	f := fleetMap{columns: columns, cardWidth: min((width-1)/columns-1, maxCardWidth)}
	heights := make([]int, columns)
	for _, g := range m.outline.groups {
		c := card{group: g, column: slices.Index(heights, slices.Min(heights))}
		if g.mission != nil {
			c.why = ui.Excerpt(m.Muted.Span(g.mission.Why), f.cardWidth-4, maxWhyLines)
			open := unfinished(g.mission)
			c.tasks = open[:min(len(open), maxCardTasks)]
			c.more = len(open) - len(c.tasks)
		}
		c.top = heights[c.column]
		heights[c.column] += c.height()
		f.cards = append(f.cards, c)
	}
	f.height = slices.Max(heights)
	return f
}

// unfinished puts those under way before those to do.
func unfinished(m *mission) []api.Task {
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

func (f fleetMap) cardOf(g *group) card {
	return f.cards[slices.IndexFunc(f.cards, func(c card) bool { return c.group == g })]
}

// locate keeps the whole of the selected card in sight, if it fits.
func (f fleetMap) locate(selected row, height int) (from, to, total int) {
	if selected.group == nil {
		return 0, 0, 0
	}
	c := f.cardOf(selected.group)
	if c.height() <= height {
		return c.top, c.top + c.height() - 1, f.height
	}
	y := c.top
	if selected.session != nil {
		y += c.membersTop() + slices.Index(c.group.members, selected)
	}
	return max(y-c.membersTop(), y-height+1), y, f.height
}

// beside returns the group whose card is nearest in the next column, or g itself at the edge.
func (f fleetMap) beside(g *group, by int) *group {
	from := f.cardOf(g)
	for _, c := range f.cards {
		if c.column == from.column+by && c.top <= from.top+1 {
			g = c.group
		}
	}
	return g
}

func (m *model) drawMap(g grid.Grid) {
	f := m.layOutMap(g.Width())
	for _, c := range f.cards {
		if area := g.Part(1+c.column*(f.cardWidth+1), c.top-m.scroll, f.cardWidth, c.height()); !area.Visible().Empty() {
			m.drawCard(area, c)
		}
	}
	m.DrawScrollbar(g.After(g.Width()-1), m.scroll, f.height)
}

// legend is left out where it would take more than two lines.
func legend(t *ui.Theme, width int) []ui.Line {
	lines := []ui.Line{nil}
	for _, attention := range attentions {
		h := attentionStyleOf(t, attention)
		entry := ui.Line{h.mark(), t.Muted.Span(" " + h.legend)}
		if longer := ui.Join(ui.Gap(3), lines[len(lines)-1], entry); longer.Width() <= width {
			lines[len(lines)-1] = longer
		} else {
			lines = append(lines, entry)
		}
	}
	if len(lines) > 2 {
		return nil
	}
	return lines
}
