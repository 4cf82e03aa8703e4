package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"director/internal/conversation"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

func (p *searchPage) Layout(area grid.Grid) {
	g := pageColumn(area.Below(1))
	words := g.Part(2, 0, g.Width()-3, g.Height())
	p.input.Layout(words.Row(0), p.dialogs.Top() == ui.Dialog(p))
	p.titleArea, p.switchArea, p.list = area.Row(0), words.Row(1), g.Below(2)
	if g.Height() >= minRuledHeight {
		p.list = p.list.Below(1)
	}
	p.rows = nil
	for _, c := range p.results.found {
		if p.rows != nil {
			p.rows = append(p.rows, resultRow{})
		}
		p.rows = append(p.rows, resultRow{in: c})
		for _, m := range c.matches {
			p.rows = append(p.rows, resultRow{c, m})
		}
	}
	selected := slices.IndexFunc(p.rows, func(r resultRow) bool { return r.match == p.results.selected })
	p.firstRow = ui.ScrollTo(p.firstRow, selected-1, selected, p.list.Height()-len(p.results.problems), len(p.rows))
}

func (p *searchPage) Draw() {
	drawPageTitle(p.Theme, p.titleArea, ui.Line{p.Text.Bold().Span("Search")}, p.Faint.Span(p.remark()))
	p.input.Draw()
	box, ink := "[ ] ", p.Faint
	if p.all {
		box, ink = "[x] ", p.Accent
	}
	ui.Write(p.switchArea, ui.FirstThatFits(p.switchArea.Width(),
		ui.Line{ink.Span(box + "also conversations that Director did not start")}, ui.Line{ink.Span(box + "outside Director")})...)

	list := p.list.Part(0, 0, p.list.Width(), p.list.Height()-len(p.results.problems))
	for y, problem := range p.results.problems {
		ui.Write(p.list.Row(list.Height()+y).After(2), p.Warning.Span(problem))
	}
	if len(p.rows) == 0 && p.words != "" && p.running == 0 {
		ui.Write(list.After(2), p.Muted.Span("Nothing matches"))
	}
	for y, row := range p.rows[min(p.firstRow, len(p.rows)):min(p.firstRow+list.Height(), len(p.rows))] {
		switch g := list.Part(2, y, list.Width()-4, 1); {
		case row.match != nil:
			p.drawMatch(g, row)
		case row.in != nil:
			p.drawHeading(g, row.in)
		}
		if row.match != nil && row.match == p.results.selected {
			p.Highlight(list.Part(0, y, list.Width()-1, 1))
		}
	}
	p.DrawScrollbar(list.After(list.Width()-1), p.firstRow, len(p.rows))
}

func (p *searchPage) remark() string {
	switch n := len(p.results.found); {
	case p.running > 0:
		return "searching…"
	case p.results.capped:
		return "too many to list"
	case n > 0:
		return ui.Plural(n, "conversation")
	default:
		return ""
	}
}

func (p *searchPage) drawHeading(g grid.Grid, c *foundConversation) {
	remarks := []string{string(c.agent)}
	if c.session == "" {
		remarks = append(remarks, "no session")
	}
	if more := c.count - len(c.matches); more > 0 {
		remarks = append(remarks, fmt.Sprintf("%d more", more))
	}
	if remark := p.Faint.Span(strings.Join(remarks, " · ")); g.Width() >= remark.Width()+minFolderWidth {
		g = ui.WriteRight(g, remark)
	}
	ui.Write(g, renderer{Theme: p.Theme}.nameWithHost(p.Text.Bold().Span(c.name), c.host, g.Width())...)
}

func (p *searchPage) drawMatch(g grid.Grid, row resultRow) {
	const minWidthForAge = 40
	m, sign := row.match, ui.Gap(1)
	if g.Width() >= minWidthForAge && !m.Time.IsZero() {
		g = ui.WriteRight(g, p.Faint.Span(age(m.Time, p.env.now())))
	}
	if m.Kind == conversation.Prompt {
		sign = p.Faint.Span("❯")
	}
	g = g.After(ui.Write(g, sign, ui.Gap(1)))
	lead, match, rest := m.Passage, "", ""
	if found := p.query.Find(lead); len(found) > 0 {
		lead, match, rest = lead[:found[0][0]], lead[found[0][0]:found[0][1]], lead[found[0][1]:]
		// On a narrow row, the words before the match give way to it.
		if excess := ansi.StringWidth(lead) - g.Width()/4; excess > 0 && ansi.StringWidth(lead+match) >= g.Width() {
			lead = ansi.TruncateLeft(lead, excess, "…")
		}
	}
	ui.Write(g, p.Muted.Span(lead), p.Accent.Bold().Span(match), p.Muted.Span(rest))
}
