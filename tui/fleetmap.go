package tui

import (
	"fmt"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/internal/grid"
)

const (
	minCard = 48
	maxCard = 76
	// A card narrower than this shows badges in place of the roles' names.
	minRoleNames = 40
	maxWhyLines  = 2
	maxCardTasks = 5
)

// card is a group's place on the map.
type card struct {
	group       *group
	column, top int
	why         []line
	// tasks is the open ones that are listed, and more is how many are not.
	tasks []api.Task
	more  int
}

// crewTop is the row, within the card, of its first session.
func (c card) crewTop() int {
	if len(c.why) == 0 {
		return 1
	}
	return len(c.why) + 2
}

func (c card) crewRows() int { return max(len(c.group.members), 1) }

func (c card) height() int {
	switch {
	case c.group.folded:
		return 2
	case c.group.mission == nil || len(c.group.mission.Tasks) == 0:
		return c.crewTop() + c.crewRows() + 1
	default:
		return c.crewTop() + c.crewRows() + 1 + len(c.tasks) + 2
	}
}

// fleetMap is the cards, flowed into columns.
type fleetMap struct {
	cards                      []card
	columns, cardWidth, height int
}

// layOutMap puts each card in the column that is shortest so far.
func (m *model) layOutMap(width int) fleetMap {
	columns := clamp(width/(minCard+1), 1, len(m.outline.groups))
	f := fleetMap{columns: columns, cardWidth: min((width-1)/columns-1, maxCard)}
	heights := make([]int, columns)
	for _, g := range m.outline.groups {
		c := card{group: g, column: slices.Index(heights, slices.Min(heights))}
		if g.mission != nil {
			c.why = excerpt(m.Muted.of(g.mission.Why), f.cardWidth-4, maxWhyLines)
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
		y += c.crewTop() + slices.Index(c.group.members, selected)
	}
	return max(y-c.crewTop(), y-height+1), y, f.height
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
	m.scrollbar(g.After(g.Width()-1), m.scroll, f.height)
}

func (m *model) drawCard(g grid.Grid, c card) {
	selected, edge := m.outline.selected(), m.Rule
	if selected.group == c.group {
		edge = m.Faint
	}
	const corners = 9
	summary := m.summary(c.group, g.Width() >= minRoleNames)
	title := m.groupTitle(c.group, g.Width()-summary.width()-corners)
	if c.group.folded {
		title = title.and(gap(1), m.Faint.of(fmt.Sprintf("+%d", len(c.group.members))))
	}
	if selected == (row{group: c.group}) {
		edge, title = m.Accent, append(line{m.Accent.of("▌")}, title...)
	}
	inside := box(g, edge, title, summary)
	m.addRow(g, row{group: c.group}, grid.Grid{})
	if c.group.folded {
		return
	}
	writeLines(inside.Inset(1, 0), c.why)
	crew := inside.Below(c.crewTop() - 1)
	if len(c.group.members) == 0 {
		write(crew.Inset(1, 0), m.Faint.of("Nobody is on it."))
	}
	for y, r := range c.group.members {
		if area := crew.Row(y); !area.Visible().Empty() {
			m.drawCrewMember(area, r)
			if r == selected {
				m.highlight(area)
			}
		}
	}
	if mission := c.group.mission; mission != nil && len(mission.Tasks) > 0 {
		tasks := crew.Below(c.crewRows()+1).Inset(1, 0)
		for y, task := range c.tasks {
			m.drawTask(tasks.Row(y), task)
		}
		bar := tasks.Row(len(c.tasks))
		if c.more > 0 {
			bar = writeRight(bar, m.Faint.of(fmt.Sprintf("%d more", c.more)))
		}
		write(bar, m.progressBar(mission, bar.Width())...)
	}
}

// summary is the most pressing thing about a group.
func (m *model) summary(g *group, words bool) line {
	say := func(attention fleet.Attention, n int, what string) line {
		if !words {
			what = ""
		}
		return line{m.hue(attention).count(n, what)}
	}
	switch t := g.tally; {
	case t.NeedsYou > 0:
		return say(fleet.NeedsYou, t.NeedsYou, needYou(t.NeedsYou))
	case t.Crashed > 0:
		return say(fleet.AttentionCrashed, t.Crashed, " crashed")
	case t.Working > 0:
		return say(fleet.AttentionWorking, t.Working, " working")
	case g.mission != nil && g.mission.State != fleet.Active:
		return line{m.Faint.of(string(g.mission.State))}
	default:
		return nil
	}
}

func (m *model) drawCrewMember(area grid.Grid, r row) {
	const roleColumn, stateColumn = len("Standalone "), len("unattended 59m")
	s, g := r.session, area.Inset(1, 0)
	var role grid.Grid
	if area.Width()+2 >= minRoleNames {
		writeRight(g, m.stateOf(s, true)...)
		role = g.Part(g.Width()-roleColumn-stateColumn, 0, roleColumn, 1)
		write(role, m.Muted.of(standing(s)))
		g = g.Part(0, 0, g.Width()-roleColumn-stateColumn-1, 1)
	} else {
		role = g.After(g.Width() - 1)
		g = writeRight(g, joined(gap(1), m.stateOf(s, false), line{m.Muted.bold().of(fmt.Sprintf("%1s", s.Badge))})...)
	}
	m.drawName(g.After(write(g, m.Faint.of(shorten(r.branch, g.Width()/2)), m.hueOf(s).mark(), gap(1))), r)
	m.addRow(area, r, role)
}

// standing is a session's role, or its seat in a workflow where the role says nothing.
func standing(s *session) string {
	if s.Seat != "" && s.Role == fleet.Standalone {
		return capital(string(s.Seat))
	}
	return s.Role.Title()
}

// taskLine is a task's mark and title, and who is on it.
func (m *model) taskLine(task api.Task) (mark, title, assignee span) {
	mark, title = m.Faint.of("·"), m.Muted.of(task.Title)
	switch task.State {
	case fleet.Doing:
		mark, title = m.Accent.of("▸"), m.Text.of(task.Title)
	case fleet.Done:
		mark, title = m.Faint.of("✓"), m.Faint.of(task.Title)
	case fleet.Todo:
	}
	if task.NeedsAssignee {
		assignee = m.Warning.of("needs an assignee")
	} else if s := m.board.byID[task.Assignee]; s != nil {
		assignee = m.Faint.of(s.Name)
	}
	return mark, title, assignee
}

func (m *model) drawTask(g grid.Grid, task api.Task) {
	mark, title, assignee := m.taskLine(task)
	width := min(line{assignee}.width(), g.Width()/2)
	write(g.After(g.Width()-width), assignee)
	write(g.Part(0, 0, g.Width()-width-min(width, 1), 1), mark, gap(1), title)
}

func (l *look) progressBar(m *mission, room int) line {
	done, total := m.progress()
	count := fmt.Sprintf(" %d/%d", done, total)
	width := clamp(room-len(count), 0, 16)
	filled := width * done / total
	return line{l.Accent.of(strings.Repeat("━", filled)), l.Rule.of(strings.Repeat("─", width-filled)), l.Muted.of(count)}
}

// legend is left out where it would take more than two lines.
func (l *look) legend(width int) []line {
	lines := []line{nil}
	for _, attention := range attentions {
		h := l.hue(attention)
		entry := line{h.mark(), l.Muted.of(" " + h.legend)}
		if longer := joined(gap(3), lines[len(lines)-1], entry); longer.width() <= width {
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
