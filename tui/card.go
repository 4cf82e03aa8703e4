package tui

import (
	"fmt"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

func (m *model) drawCard(g grid.Grid, c card) {
	selected, edge := m.outline.selected(), m.Rule
	if selected.group == c.group {
		edge = m.Faint
	}
	const corners = 9
	summary := m.summary(c.group, g.Width() >= minRoleNames)
	title := m.groupTitle(c.group, g.Width()-summary.Width()-corners)
	if c.group.folded {
		title = title.Add(ui.Gap(1), m.Faint.Span(fmt.Sprintf("+%d", len(c.group.members))))
	}
	if selected == (row{group: c.group}) {
		edge, title = m.Accent, append(ui.Line{m.Accent.Span("▌")}, title...)
	}
	inside := ui.Box(g, edge, title, summary)
	m.addRow(g, row{group: c.group}, grid.Grid{})
	if c.group.folded {
		return
	}
	ui.WriteLines(inside.Inset(1, 0), c.why)
	members := inside.Below(c.membersTop() - 1)
	if len(c.group.members) == 0 {
		ui.Write(members.Inset(1, 0), m.Faint.Span("Nobody is on it."))
	}
	for y, r := range c.group.members {
		if area := members.Row(y); !area.Visible().Empty() {
			m.drawMember(area, r)
			if r == selected {
				m.Highlight(area)
			}
		}
	}
	if mission := c.group.mission; mission != nil && len(mission.Tasks) > 0 {
		tasks := members.Below(c.memberRows()+1).Inset(1, 0)
		for y, task := range c.tasks {
			m.drawTask(tasks.Row(y), task)
		}
		bar := tasks.Row(len(c.tasks))
		if c.more > 0 {
			bar = ui.WriteRight(bar, m.Faint.Span(fmt.Sprintf("%d more", c.more)))
		}
		ui.Write(bar, progressBar(m.Theme, mission, bar.Width())...)
	}
}

// summary is the most pressing thing about a group.
func (m *model) summary(g *group, words bool) ui.Line {
	say := func(attention fleet.Attention, n int, what string) ui.Line {
		if !words {
			what = ""
		}
		return ui.Line{attentionStyleOf(m.Theme, attention).count(n, what)}
	}
	switch t := g.tally; {
	case t.NeedsYou > 0:
		return say(fleet.NeedsYou, t.NeedsYou, needYou(t.NeedsYou))
	case t.Crashed > 0:
		return say(fleet.AttentionCrashed, t.Crashed, " crashed")
	case t.Working > 0:
		return say(fleet.AttentionWorking, t.Working, " working")
	case g.mission != nil && g.mission.State != fleet.Active:
		return ui.Line{m.Faint.Span(string(g.mission.State))}
	default:
		return nil
	}
}

func (m *model) drawMember(area grid.Grid, r row) {
	const roleColumn, stateColumn = len("Standalone "), len("unattended 59m")
	s, g := r.session, area.Inset(1, 0)
	var role grid.Grid
	if area.Width()+2 >= minRoleNames {
		ui.WriteRight(g, m.stateOf(s, true)...)
		role = g.Part(g.Width()-roleColumn-stateColumn, 0, roleColumn, 1)
		ui.Write(role, m.Muted.Span(roleOrSeat(s)))
		g = g.Part(0, 0, g.Width()-roleColumn-stateColumn-1, 1)
	} else {
		role = g.After(g.Width() - 1)
		g = ui.WriteRight(g, ui.Join(ui.Gap(1), m.stateOf(s, false), ui.Line{m.Muted.Bold().Span(fmt.Sprintf("%1s", s.Badge))})...)
	}
	m.drawName(g.After(ui.Write(g, m.Faint.Span(shorten(r.branch, g.Width()/2)), sessionStyle(m.Theme, s).mark(), ui.Gap(1))), r)
	m.addRow(area, r, role)
}

// standing is a session's role, or its seat in a workflow where the role says nothing.
func roleOrSeat(s *session) string {
	if s.Seat != "" && s.Role == fleet.Standalone {
		return capitalize(string(s.Seat))
	}
	return s.Role.Title()
}

func (m *model) drawTask(g grid.Grid, task api.Task) {
	mark, title, assignee := taskSpans(m.Theme, m.hosts.board, task)
	width := min(ui.Line{assignee}.Width(), g.Width()/2)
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
