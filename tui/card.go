package tui

import (
	"fmt"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	maxWhyLines      = 2
	maxCardTasks     = 5
	maxCardDecisions = 3
	// A card narrower than this shows badges in place of the roles' names.
	minWidthForRoleNames = 40
	// The columns at the right of a member's row, on a wider card.
	roleColumnWidth  = len("Standalone ")
	stateColumnWidth = len("unattended 59m")
)

// card is a group on the map: its mission's why, its members, its unfinished tasks and its latest decisions.
type card struct {
	group       *group
	column, top int
	why         []ui.Line
	// tasks is those that are listed, and moreTasks is how many are not.
	tasks     []api.Task
	moreTasks int
	figures   figureColumns
}

func newCard(t *ui.Theme, g *group, figures figureColumns, width int) card {
	c := card{group: g, figures: figures.within(width - minCardWidth)}
	if g.mission != nil {
		c.why = ui.Excerpt(t.Muted.Span(g.mission.Why), width-4, maxWhyLines)
		unfinished := unfinishedTasks(g.mission)
		c.tasks = unfinished[:min(len(unfinished), maxCardTasks)]
		c.moreTasks = len(unfinished) - len(c.tasks)
	}
	return c
}

func (c card) hasTasks() bool { return c.group.mission != nil && len(c.group.mission.Tasks) > 0 }

// membersTop is the row, within the card, of its first session.
func (c card) membersTop() int {
	if len(c.why) == 0 {
		return 1
	}
	return len(c.why) + 2
}

func (c card) memberRows() int { return max(len(c.group.members), 1) }

// taskRows counts a blank row above the tasks, and the bar below them.
func (c card) taskRows() int {
	if !c.hasTasks() {
		return 0
	}
	return len(c.tasks) + 2
}

// decisionRows counts a blank row and a heading above the decisions.
func (c card) decisionRows() int {
	if c.group.mission == nil || len(c.group.mission.Decisions) == 0 {
		return 0
	}
	return min(len(c.group.mission.Decisions), maxCardDecisions) + 2
}

func (c card) height() int {
	if c.group.folded {
		return 2
	}
	return c.membersTop() + c.memberRows() + c.taskRows() + c.decisionRows() + 1
}

// membersArea is the inside of the card, from its first session down.
func (c card) membersArea(g grid.Grid) grid.Grid { return g.Inset(1, 1).Below(c.membersTop() - 1) }

// roleArea is where a member's row has its role's name or badge.
func (c card) roleArea(memberRow grid.Grid) (area grid.Grid, hasName bool) {
	g := memberRow.Part(1, 0, memberRow.Width()-2-c.figures.width(), 1)
	if memberRow.Width()+2 < minWidthForRoleNames {
		return g.After(g.Width() - 1), false
	}
	return g.Part(g.Width()-roleColumnWidth-stateColumnWidth, 0, roleColumnWidth, 1), true
}

func (c card) zones(g grid.Grid) []zone {
	zones := []zone{rowZone(row{group: c.group}, g, grid.Grid{})}
	for y, r := range c.group.members {
		if area := c.membersArea(g).Row(y); !area.Visible().Empty() {
			role, _ := c.roleArea(area)
			zones = append(zones, rowZone(r, area, role))
		}
	}
	return zones
}

func (c card) draw(rd renderer, g grid.Grid, selected row) {
	inside := c.drawBox(rd, g, selected)
	if m := c.group.mission; m != nil {
		if spending := m.spending(rd.Theme); spending.Text != "" && spending.Width()+4 <= g.Width() {
			ui.WriteRight(g.Row(g.Height()-1).Inset(1, 0), ui.Gap(1), spending, ui.Gap(1))
		}
	}
	if c.group.folded {
		return
	}
	ui.WriteLines(inside.Inset(1, 0), c.why)
	members := c.membersArea(g)
	if len(c.group.members) == 0 {
		ui.Write(members.Inset(1, 0), rd.Faint.Span("Nobody is on it."))
	}
	for y, r := range c.group.members {
		if area := members.Row(y); !area.Visible().Empty() {
			c.drawMember(rd, rd.drawMark(area, r.session), r)
			if r == selected {
				rd.Highlight(area)
			}
		}
	}
	if c.hasTasks() {
		c.drawTasks(rd, members.Below(c.memberRows()+1).Inset(1, 0))
	}
	if c.decisionRows() > 0 {
		rd.drawDecisions(members.Below(c.memberRows()+c.taskRows()+1).Inset(1, 0), c.group.mission.Decisions)
	}
}

// drawBox draws the border with the card's title and summary, and returns the inside.
func (c card) drawBox(rd renderer, g grid.Grid, selected row) grid.Grid {
	const cornersAndGaps = 9
	summary := c.summary(rd.Theme, g.Width() >= minWidthForRoleNames)
	title := rd.groupTitle(c.group, g.Width()-summary.Width()-cornersAndGaps)
	if c.group.folded {
		title = ui.Join(ui.Gap(1), title, rd.foldedCount(c.group))
	}
	switch {
	case selected.group != c.group:
		return ui.Box(g, rd.Rule, title, summary)
	case selected.session != nil:
		return ui.Box(g, rd.Faint, title, summary)
	default:
		return ui.Box(g, rd.Accent, append(ui.Line{rd.Accent.Span("▌")}, title...), summary)
	}
}

// summary is the most urgent fact about the group.
func (c card) summary(t *ui.Theme, withWords bool) ui.Line {
	count := func(attention fleet.Attention, n int, words string) ui.Line {
		if !withWords {
			words = ""
		}
		return ui.Line{attentionStyleOf(t, attention).count(n, words)}
	}
	switch tally, m := c.group.tally, c.group.mission; {
	case tally.NeedsYou > 0:
		return count(fleet.NeedsYou, tally.NeedsYou, needYou(tally.NeedsYou))
	case tally.Crashed > 0:
		return count(fleet.AttentionCrashed, tally.Crashed, " crashed")
	case tally.Working > 0:
		return count(fleet.AttentionWorking, tally.Working, " working")
	case tally.Paused > 0:
		return count(fleet.AttentionPaused, tally.Paused, " paused")
	case tally.Leading > 0:
		return count(fleet.Leading, tally.Leading, " leading")
	case m != nil && m.State != fleet.Active:
		return ui.Line{t.Faint.Span(string(m.State))}
	default:
		return nil
	}
}

func (c card) drawTasks(rd renderer, g grid.Grid) {
	for y, task := range c.tasks {
		rd.drawTask(g.Row(y), c.group.mission, task)
	}
	bar := g.Row(len(c.tasks))
	if c.moreTasks > 0 {
		bar = ui.WriteRight(bar, rd.Faint.Span(fmt.Sprintf("%d more", c.moreTasks)))
	}
	ui.Write(bar, progressBar(rd.Theme, c.group.mission, bar.Width())...)
}

func (c card) drawMember(rd renderer, area grid.Grid, r row) {
	s, g := r.session, area.Inset(1, 0)
	left := ui.Line{rd.Faint.Span(shortenBranch(r.branch, g.Width()/4)), sessionStyle(rd.Theme, s).mark(), ui.Gap(1)}
	c.figures = c.figures.unlessAsking(s, rd.now, g.Width()-left.Width()-roleColumnWidth)
	g = c.figures.draw(rd.Theme, g, s)
	if role, hasName := c.roleArea(area); !hasName {
		badge := ui.Line{rd.Muted.Bold().Span(fmt.Sprintf("%1s", s.Badge))}
		g = ui.WriteRight(g, ui.Join(ui.Gap(1), c.figures.stateLine(rd, r, g.Width()-left.Width()-2, true), badge)...)
	} else {
		// A long state pushes the role out of its column.
		state := c.figures.stateLine(rd, r, g.Width()-left.Width()-role.Width(), false)
		gap := max(role.Width()-len(roleOrSeat(s))+stateColumnWidth-state.Width(), 1)
		g = ui.WriteRight(g, ui.Join(ui.Gap(gap), ui.Line{rd.Muted.Span(roleOrSeat(s))}, state)...)
	}
	rd.drawName(g.After(ui.Write(g, left...)), r)
}

// roleOrSeat is a session's role, or its seat in a workflow where the role says nothing.
func roleOrSeat(s *session) string {
	if s.Seat != "" && s.Role == fleet.Standalone {
		return capitalize(string(s.Seat))
	}
	return s.Role.Title()
}
