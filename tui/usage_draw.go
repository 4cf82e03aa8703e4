package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	costColumnWidth = len("  ~$1000.00+")
	// The narrowest tables that show the counts of tokens, and each row's share as a bar.
	minWidthForTokens, minWidthForShares = 76, 96
	shareWidth                           = 16
)

func (p *usagePage) periodTabs() tabs {
	ts := tabs{chosen: p.period}
	for _, period := range periods {
		ts.words = append(ts.words, period.name)
	}
	return ts
}

func (p *usagePage) groupingTabs() tabs {
	ts := tabs{chosen: p.grouping}
	for _, grouping := range api.Groupings {
		ts.words = append(ts.words, string(grouping))
	}
	return ts
}

func (p *usagePage) Layout(area grid.Grid) {
	g := pageColumn(area.Below(1)).Inset(2, 0)
	p.titleArea, p.body = area.Row(0), g.Below(1)
	p.scrollbar = area.Below(2).After(area.Width() - 1)
	split := min(p.periodTabs().width(), g.Width()*2/5)
	p.periodArea = g.Part(0, 0, split, 1)
	p.groupingArea = g.Row(0).After(max(split+tabGap, g.Width()-p.groupingTabs().width()))
	p.head = p.headLines(g.Width(), p.body.Height())
	p.first = ui.Clamp(p.first, 0, p.height()-p.body.Height())
}

// height is the number of lines that scroll.
func (p *usagePage) height() int { return len(p.head) + len(p.sum.rows) }

func (p *usagePage) headLines(width, height int) []ui.Line {
	var lines []ui.Line
	add := func(section []ui.Line) {
		if len(section) > 0 {
			lines = append(append(lines, nil), section...)
		}
	}
	add(ui.Wrap(p.Warning.Span(strings.Join(p.sum.problems, "\n")), width))
	add(p.allowanceLines(width))
	switch {
	case len(p.sum.rows) > 0:
		add(newChart(p.sum.hours, p.sum.request.Since, p.env.now(), width).lines(p.Theme, ui.Clamp(height/5, 2, 8)))
		lines = append(lines, ui.Wrap(p.Faint.Span(strings.Join(costNotes(p.sum.total), "\n")), width)...)
		// Draw fills these with the table's heading and its total.
		add(make([]ui.Line, 2))
	case p.sum.request.By != "":
		add(ui.Wrap(p.Muted.Span("Nothing was spent in this period."), width))
	}
	return lines
}

// allowanceLines gives an account's name a line of its own where there is little room.
func (p *usagePage) allowanceLines(width int) []ui.Line {
	const figuresWidth = len("week  100%  resets 12 Jan 15:04")
	all, nameWidth := p.hosts.allowances(), 0
	for _, a := range all {
		nameWidth = max(nameWidth, ansi.StringWidth(text.Line(a.account))+figureGap)
	}
	var lines []ui.Line
	for i, a := range all {
		name := ui.Line{p.Text.Span(text.Line(a.account))}
		if i > 0 && a.account == all[i-1].account {
			name = nil
		}
		indent := append(slices.Clip(name), ui.Gap(nameWidth-name.Width()))
		if nameWidth+figuresWidth > width {
			if indent = nil; name != nil {
				lines = append(lines, name)
			}
		}
		lines = append(lines, slices.Concat(
			indent, ui.Line{p.Muted.Span(fmt.Sprintf("%-5s", a.period))}, a.bar(p.Theme, ui.Clamp(width-indent.Width()-figuresWidth, 0, 24)),
			ui.Line{a.ink(p.Theme).Span(fmt.Sprintf("%4s ", percentText(a.UsedPercent))), p.Faint.Span(a.resets(p.env.now()))},
		))
	}
	return lines
}

func (p *usagePage) Draw() {
	drawPageTitle(p.Theme, p.titleArea, ui.Line{p.Text.Bold().Span("Usage")}, ui.Span{})
	p.periodTabs().draw(p.Theme, p.periodArea)
	p.groupingTabs().draw(p.Theme, p.groupingArea)
	for y := range min(p.body.Height(), p.height()-p.first) {
		switch g, i := p.body.Row(y), p.first+y-len(p.head); {
		case i >= 0:
			p.drawRow(g, p.sum.rows[i], p.Text)
		case i == -1 && len(p.sum.rows) > 0:
			p.drawRow(g, usageRow{"Total", p.sum.total}, p.Text.Bold())
		case i == -2 && len(p.sum.rows) > 0:
			drawUsageCells(g, p.Faint.Span(capitalize(string(p.sum.request.By))), nil, p.Faint, tokenKinds, p.Faint.Span("cost"))
		default:
			ui.Write(g, p.head[p.first+y]...)
		}
	}
	p.DrawScrollbar(p.scrollbar, p.first, p.height())
}

func (p *usagePage) drawRow(g grid.Grid, row usageRow, ink ui.Ink) {
	var counts [len(tokenKinds)]string
	for i, n := range tokenCounts(row.Tokens) {
		if n > 0 {
			counts[i] = fleet.TokenWords(n)
		}
	}
	var share ui.Line
	if row.Cost > 0 && ink == p.Text {
		share = bar(p.Theme, p.Accent, int(float64(row.Cost/p.sum.total.Cost)*shareWidth+0.5), shareWidth)
	}
	drawUsageCells(g, ink.Span(row.name), share, p.Muted, counts, ink.Span(costText(row.Usage)))
}

// drawUsageCells drops the share first in a narrow table, and then the counts.
func drawUsageCells(g grid.Grid, name ui.Span, share ui.Line, countInk ui.Ink, counts [len(tokenKinds)]string, cost ui.Span) {
	width, rest := g.Width(), ui.WriteRight(g, cost)
	if width >= minWidthForTokens {
		rest = g.Part(0, 0, width-costColumnWidth, 1)
		for i, count := range slices.Backward(counts[:]) {
			ui.WriteRight(rest, countInk.Span(count))
			rest = rest.Part(0, 0, rest.Width()-max(len(tokenKinds[i]), len("999k "))-figureGap, 1)
		}
	}
	if width >= minWidthForShares {
		rest = ui.WriteRight(rest, share...)
	}
	ui.Write(rest, name)
}
