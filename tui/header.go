package tui

import (
	"fmt"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

func (m *model) drawHeader(g grid.Grid) {
	g = g.Inset(1, 0)
	name := ui.Line{m.Text.Bold().Span("Director"), ui.Gap(3)}
	if g.Width() >= minCockpitWidth-2 {
		tabs := ui.Line{m.Text.Bold().Span("rail"), ui.Gap(2), m.Faint.Span("map")}
		if m.mapOpen {
			tabs[0].Ink, tabs[2].Ink = tabs[2].Ink, tabs[0].Ink
		}
		m.pointer.button(g.After(g.Width()-tabs.Width()), switchView)
		g = ui.WriteRight(g, tabs...)
	}
	tally := m.hosts.board.tally
	red, long, short := redCount(m.Theme, tally), otherCounts(m.Theme, tally, true), otherCounts(m.Theme, tally, false)
	if len(red) > 0 {
		m.pointer.button(g, nextRed)
	}
	switch {
	case len(red)+len(long) == 0:
		ui.Write(g, name...)
	case slices.Concat(name, red, long).Width()+3 <= g.Width():
		ui.Write(g, slices.Concat(name, ui.Join(ui.Gap(3), red, long))...)
	case slices.Concat(red, long).Width()+3 <= g.Width():
		ui.Write(g, ui.Join(ui.Gap(3), red, long)...)
	case len(red) == 0:
		ui.Write(g, ui.FirstThatFits(g.Width(), slices.Concat(name, short), short)...)
	case red.Width()+short.Width()+2 <= g.Width():
		ui.Write(ui.WriteRight(g, short...), red...)
	default:
		tally.Working = 0
		ui.Write(g, ui.FirstThatFits(g.Width(), ui.Join(ui.Gap(2), red, otherCounts(m.Theme, tally, false)), ui.Join(ui.Gap(2), ui.Line{attentionStyleOf(m.Theme, fleet.NeedsYou).count(tally.NeedsYou, "")}, short))...)
	}
}

func needYou(n int) string {
	if n == 1 {
		return " needs you"
	}
	return " need you"
}

func redCount(t *ui.Theme, tally api.Tally) ui.Line {
	if tally.NeedsYou == 0 {
		return nil
	}
	count := attentionStyleOf(t, fleet.NeedsYou).count(tally.NeedsYou, needYou(tally.NeedsYou))
	return ui.Line{count.Ink.Bold().Span(count.Text)}
}

// counts is the header after its red, in words or as bare numbers.
func otherCounts(t *ui.Theme, tally api.Tally, words bool) ui.Line {
	// The slate that no agent will deal with must not be lost in the rest.
	var quiet []string
	if tally.Approvals > 0 {
		quiet = append(quiet, ui.Plural(tally.Approvals, "approval"))
	}
	if tally.Unattended > 0 {
		quiet = append(quiet, fmt.Sprintf("%d unattended", tally.Unattended))
	}
	subAgents, unresolved := strings.TrimLeft(ui.Plural(tally.SubAgents, "sub-agent"), "0123456789"), ""
	if len(quiet) > 0 {
		subAgents += " (" + strings.Join(quiet, ", ") + ")"
		unresolved = fmt.Sprintf("(%d)", min(tally.Approvals+tally.Unattended, tally.SubAgents))
	}
	var counts ui.Line
	add := func(attention fleet.Attention, n int, long, short string) {
		switch {
		case n == 0:
		case words:
			counts = counts.Add(ui.Gap(3), attentionStyleOf(t, attention).count(n, long))
		default:
			counts = counts.Add(ui.Gap(2), attentionStyleOf(t, attention).count(n, short))
		}
	}
	add(fleet.AttentionCrashed, tally.Crashed, " crashed", "")
	add(fleet.AttentionWorking, tally.Working, " working", "")
	add(fleet.SubAgent, tally.SubAgents, subAgents, unresolved)
	return counts
}

// title is the window's.
func (m *model) title() string {
	switch n := m.hosts.board.tally.NeedsYou; {
	case !m.options.Config.Notify.Title:
		return ""
	case n == 0:
		return "Director"
	default:
		return fmt.Sprintf("(%d) Director", n)
	}
}
