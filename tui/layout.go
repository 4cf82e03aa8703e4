package tui

import (
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	// minCockpit is the narrowest screen that has a preview.
	minCockpitWidth = 80
	// minRuled is the lowest screen that can spare rows for rules.
	minRuledHeight = 12
)

// layout is the parts of the screen. One that has no room is empty.
type layout struct {
	header, topRule grid.Grid
	// body is list, divider and detail side by side.
	body, list, divider, detail grid.Grid
	// legend is the map's, and notes is what status has to say.
	legend, notes      grid.Grid
	bottomRule, footer grid.Grid
}

// railWidth is the rail's share of a screen that it does not have to itself.
func railWidth(screen int) int { return ui.Clamp(screen*2/5, 34, 52) }

// layout gives rows to the list first, then to the header, the footer and the rest.
func (m *model) layout() layout {
	var l layout
	rest := m.screen
	width, height := rest.Width(), rest.Height()
	fromTop := func(rows int) grid.Grid {
		part := rest.Part(0, 0, width, ui.Clamp(rows, 0, rest.Height()-1))
		rest = rest.Below(part.Height())
		return part
	}
	fromBottom := func(rows int) grid.Grid {
		part := rest.Below(rest.Height() - ui.Clamp(rows, 0, rest.Height()-1))
		rest = rest.Part(0, 0, width, rest.Height()-part.Height())
		return part
	}
	l.header, l.footer = fromTop(1), fromBottom(1)
	l.notes = fromBottom(len(m.notes.lines(width-2, max(height/3, 3))))
	if height >= minRuledHeight {
		l.topRule, l.bottomRule = fromTop(1), fromBottom(1)
		if m.mapOpen {
			l.legend = fromBottom(len(legend(m.Theme, width-2)))
		}
	}
	l.body, l.list = rest, rest
	if width >= minCockpitWidth && !m.mapOpen && m.options.View != Rail && m.stage.showing == "" && len(m.outline.rows) > 0 {
		rail := railWidth(width)
		l.list, l.divider, l.detail = rest.Part(0, 0, rail, rest.Height()), rest.Part(rail, 0, 1, rest.Height()), rest.After(rail+1)
	}
	return l
}

// draw returns the whole screen as it is now.
func (m *model) draw() grid.Grid {
	l := m.layout()
	m.screen.Clear()
	m.pointer.zones, m.tooltip.anchor = m.pointer.zones[:0], grid.Grid{}

	m.drawHeader(l.header)
	l.topRule.Fill(m.Rule.Style, "─")
	l.bottomRule.Fill(m.Rule.Style, "─")
	if l.divider.Width() > 0 {
		l.divider.Fill(m.Rule.Style, "│")
		l.topRule.Put(l.list.Width(), 0, m.Rule.Style, "┬")
		l.bottomRule.Put(l.list.Width(), 0, m.Rule.Style, "┴")
		m.drawDetail(l.detail)
	}
	switch {
	case len(m.outline.rows) == 0:
		m.drawEmpty(l.list)
	case m.mapOpen:
		m.drawMap(l.list)
		ui.WriteLines(l.legend.Inset(1, 0), legend(m.Theme, l.legend.Width()-2))
	default:
		m.drawRail(l.list, l.divider)
	}
	ui.WriteLines(l.notes.Inset(1, 0), m.notes.lines(l.notes.Width()-2, l.notes.Height()))
	m.drawFooter(l.footer.Inset(1, 0))
	m.drawTooltip(l.body)
	m.drawDialog(l)
	return m.screen
}

// drawEmpty says how to start, once it is known that there is nothing to show.
func (m *model) drawEmpty(g grid.Grid) {
	if !m.hosts.primary().loaded {
		return
	}
	step := func(name ui.ActionName, what string) ui.Line {
		return ui.Line{m.Accent.Bold().Span(m.Keys.Label(name)), ui.Gap(2), m.Text.Span(what)}
	}
	width := min(g.Width()-2, 44)
	lines := []ui.Line{{m.Text.Bold().Span("No sessions yet")}, nil, step(newSession, "start a session"), step(ui.Help, "list the keys"), nil}
	lines = append(lines, ui.Wrap(m.Muted.Span("To see a whole fleet at work, with no agent or key, run: director demo"), width)...)
	if m.outline.Filter != "" {
		lines = []ui.Line{{m.Muted.Span("Nothing matches")}, nil, step(goBack, "clear the filter")}
	}
	ui.WriteLines(g.Part((g.Width()-width)/2, max((g.Height()-len(lines))/3, 0), width, len(lines)), lines)
}

// previewHeight is the number of rows for a session's screen.
func (m *model) previewHeight() int { return m.layout().detail.Height() - detailHeading }

// newSessionSize is the size to start a session at, so that the cockpit shows all of its screen.
func (m *model) newSessionSize() api.Size {
	const marginColumns, headerAndFooterRows = 3, 4
	width := m.screen.Width()
	return api.Size{Width: width - railWidth(width) - marginColumns, Height: m.screen.Height() - headerAndFooterRows - detailHeading}
}
