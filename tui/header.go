package tui

import (
	"fmt"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
)

func (m *model) drawHeader(g grid.Grid) {
	g = g.Inset(1, 0)
	name := line{m.Text.bold().of("Director"), gap(3)}
	if g.Width() >= minCockpit-2 {
		tabs := line{m.Text.bold().of("rail"), gap(2), m.Faint.of("map")}
		if m.mapOpen {
			tabs[0].ink, tabs[2].ink = tabs[2].ink, tabs[0].ink
		}
		m.pointer.button(g.After(g.Width()-tabs.width()), switchView)
		g = writeRight(g, tabs...)
	}
	t := m.board.tally
	red, long, short := m.needYou(t), m.counts(t, true), m.counts(t, false)
	if len(red) > 0 {
		m.pointer.button(g, nextRed)
	}
	switch {
	case len(red)+len(long) == 0:
		write(g, name...)
	case slices.Concat(name, red, long).width()+3 <= g.Width():
		write(g, slices.Concat(name, joined(gap(3), red, long))...)
	case slices.Concat(red, long).width()+3 <= g.Width():
		write(g, joined(gap(3), red, long)...)
	case len(red) == 0:
		write(g, widest(g.Width(), slices.Concat(name, short), short)...)
	case red.width()+short.width()+2 <= g.Width():
		write(writeRight(g, short...), red...)
	default:
		t.Working = 0
		write(g, widest(g.Width(), joined(gap(2), red, m.counts(t, false)), joined(gap(2), line{m.hue(fleet.NeedsYou).count(t.NeedsYou, "")}, short))...)
	}
}

func joined(separator span, first, second line) line {
	if len(first) == 0 || len(second) == 0 {
		return slices.Concat(first, second)
	}
	return slices.Concat(first, line{separator}, second)
}

func needYou(n int) string {
	if n == 1 {
		return " needs you"
	}
	return " need you"
}

func (l *look) needYou(t api.Tally) line {
	if t.NeedsYou == 0 {
		return nil
	}
	count := l.hue(fleet.NeedsYou).count(t.NeedsYou, needYou(t.NeedsYou))
	return line{count.ink.bold().of(count.text)}
}

// counts is the header after its red, in words or as bare numbers.
func (l *look) counts(t api.Tally, words bool) line {
	// The slate that no agent will deal with must not be lost in the rest.
	var quiet []string
	if t.Approvals > 0 {
		quiet = append(quiet, plural(t.Approvals, "approval"))
	}
	if t.Unattended > 0 {
		quiet = append(quiet, fmt.Sprintf("%d unattended", t.Unattended))
	}
	subAgents, unresolved := strings.TrimLeft(plural(t.SubAgents, "sub-agent"), "0123456789"), ""
	if len(quiet) > 0 {
		subAgents += " (" + strings.Join(quiet, ", ") + ")"
		unresolved = fmt.Sprintf("(%d)", min(t.Approvals+t.Unattended, t.SubAgents))
	}
	var counts line
	add := func(attention fleet.Attention, n int, long, short string) {
		switch {
		case n == 0:
		case words:
			counts = counts.and(gap(3), l.hue(attention).count(n, long))
		default:
			counts = counts.and(gap(2), l.hue(attention).count(n, short))
		}
	}
	add(fleet.AttentionCrashed, t.Crashed, " crashed", "")
	add(fleet.AttentionWorking, t.Working, " working", "")
	add(fleet.SubAgent, t.SubAgents, subAgents, unresolved)
	return counts
}

// title is the window's.
func (m *model) title() string {
	switch n := m.board.tally.NeedsYou; {
	case !m.options.Config.Notify.Title:
		return ""
	case n == 0:
		return "Director"
	default:
		return fmt.Sprintf("(%d) Director", n)
	}
}
