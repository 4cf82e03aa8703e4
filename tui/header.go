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
	t := m.board.tally
	red, long, short := m.needYou(t), m.counts(t, true), m.counts(t, false)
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
		t.Working = 0
		ui.Write(g, ui.FirstThatFits(g.Width(), ui.Join(ui.Gap(2), red, m.counts(t, false)), ui.Join(ui.Gap(2), ui.Line{attentionStyleOf(&m.Theme, fleet.NeedsYou).count(t.NeedsYou, "")}, short))...)
	}
}

func needYou(n int) string {
	if n == 1 {
		return " needs you"
	}
	return " need you"
}

func (l *appearance) needYou(t api.Tally) ui.Line {
	if t.NeedsYou == 0 {
		return nil
	}
	count := attentionStyleOf(&l.Theme, fleet.NeedsYou).count(t.NeedsYou, needYou(t.NeedsYou))
	return ui.Line{count.Ink.Bold().Span(count.Text)}
}

// counts is the header after its red, in words or as bare numbers.
func (l *appearance) counts(t api.Tally, words bool) ui.Line {
	// The slate that no agent will deal with must not be lost in the rest.
	var quiet []string
	if t.Approvals > 0 {
		quiet = append(quiet, ui.Plural(t.Approvals, "approval"))
	}
	if t.Unattended > 0 {
		quiet = append(quiet, fmt.Sprintf("%d unattended", t.Unattended))
	}
	subAgents, unresolved := strings.TrimLeft(ui.Plural(t.SubAgents, "sub-agent"), "0123456789"), ""
	if len(quiet) > 0 {
		subAgents += " (" + strings.Join(quiet, ", ") + ")"
		unresolved = fmt.Sprintf("(%d)", min(t.Approvals+t.Unattended, t.SubAgents))
	}
	var counts ui.Line
	add := func(attention fleet.Attention, n int, long, short string) {
		switch {
		case n == 0:
		case words:
			counts = counts.Add(ui.Gap(3), attentionStyleOf(&l.Theme, attention).count(n, long))
		default:
			counts = counts.Add(ui.Gap(2), attentionStyleOf(&l.Theme, attention).count(n, short))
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
