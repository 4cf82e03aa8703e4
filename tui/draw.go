package tui

import (
	"fmt"

	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// draw writes every cell of the screen, and returns it. It changes nothing else, and nothing
// else reads the cells. So a frame may be drawn twice, or not at all.
func (m *model) draw() grid.Grid {
	a := m.areas
	rd := renderer{Theme: m.Theme, board: m.hosts.board, now: m.env.now(), onStage: m.stage.showing, handingOver: m.flows.handingOver}
	rd.marks, rd.anyMarked = m.outline.marks, len(m.outline.marked()) > 0
	m.screen.Clear()
	m.header().draw()
	drawRules(m.Theme, a)
	if a.hasDetail() {
		detailPane{renderer: rd, keys: m.Keys, env: m.env, preview: m.preview}.draw(a.detail.Inset(1, 0), m.previewed(), m.outline.selected().group)
	}
	switch page := m.dialogs.Page(); {
	case page != nil:
		page.Draw()
	case len(m.outline.rows) > 0:
		m.view.draw(rd)
		ui.WriteLines(a.legend.Inset(1, 0), m.view.legend(a.legend.Width()-2))
	case m.hosts.primary().loaded:
		drawEmptyList(m.Widgets, a.list, m.outline.Filter != "")
	}
	ui.WriteLines(a.notes.Inset(1, 0), m.notes.lines(a.notes.Width()-2, a.notes.Height()))
	m.footer().draw(a.footer.Inset(1, 0))
	if d := m.dialogs.Top(); d == nil {
		m.tooltip.draw(rd, m.Keys, a, m.outline, m.view)
	} else if d != ui.Dialog(m.dialogs.Page()) {
		drawDialog(m.Theme, a, d)
	}
	return m.screen
}

func (m *model) header() header {
	return header{
		Theme: m.Theme, area: m.areas.header, tally: m.hosts.board.tally, mapOpen: m.mapOpen(), anyWaits: len(m.hosts.board.waiting) > 0,
		today: roughCostText(m.hosts.spentToday()), fullest: m.hosts.fullestAllowance(),
	}
}

func (m *model) footer() footer {
	var hints []ui.Hint
	order, marks := footerOrder, m.outline.markCount(m.Theme, m.areas.footer.Width())
	if marks != nil {
		order = markedFooter
	}
	for _, name := range order {
		if label := m.keymap.byName[name].footerLabel(m); label != "" && len(m.Keys[name]) > 0 {
			hints = append(hints, m.Keys.Hint(name, label))
		}
	}
	return footer{
		Widgets: m.Widgets, dialog: m.dialogs.Top(), filter: m.outline.Filter, hints: hints, marks: marks,
		inSession: m.stage.showing != "" && m.focus == focusElsewhere,
	}
}

// title is the window's title. Empty leaves it as it is.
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

func drawRules(t *ui.Theme, a areas) {
	a.topRule.Fill(t.Rule.Style, "─")
	a.bottomRule.Fill(t.Rule.Style, "─")
	if a.hasDetail() {
		a.divider.Fill(t.Rule.Style, "│")
		a.topRule.Put(a.list.Width(), 0, t.Rule.Style, "┬")
		a.bottomRule.Put(a.list.Width(), 0, t.Rule.Style, "┴")
	}
}

// drawDialog dims what is behind the dialog.
func drawDialog(t *ui.Theme, a areas, d ui.Dialog) {
	if _, inFooter := d.(footerDialog); !inFooter {
		ui.Recolour(a.forDialog(d), t.Rule)
	}
	d.Draw()
}

// drawEmptyList says how to start a session, or how to clear a filter that matches nothing.
func drawEmptyList(w ui.Widgets, g grid.Grid, filtered bool) {
	step := func(name ui.ActionName, what string) ui.Line {
		return ui.Line{w.Accent.Bold().Span(w.Keys.Label(name)), ui.Gap(2), w.Text.Span(what)}
	}
	width := min(g.Width()-2, 44)
	lines := []ui.Line{{w.Text.Bold().Span("No sessions yet")}, nil, step(newSession, "start a session"), step(ui.Help, "list the keys"), nil}
	lines = append(lines, ui.Wrap(w.Muted.Span("To see a whole fleet at work, with no agent or key, run: director demo"), width)...)
	if filtered {
		lines = []ui.Line{{w.Muted.Span("Nothing matches")}, nil, step(goBack, "clear the filter")}
	}
	ui.WriteLines(g.Part((g.Width()-width)/2, max((g.Height()-len(lines))/3, 0), width, len(lines)), lines)
}
