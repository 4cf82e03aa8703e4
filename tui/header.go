package tui

import (
	"slices"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// header is the top line: the counts of the fleet and, where there is room, its spending and a tab for each view.
type header struct {
	*ui.Theme
	area    grid.Grid
	tally   api.Tally
	mapOpen bool
	// anyWaits means that some session waits for the person, red or not.
	anyWaits bool
	// today is what was spent today, if anything.
	today   string
	fullest allowance
}

// split returns the two parts of the header. On a narrow screen, tabs is empty.
func (h header) split() (counts, tabs grid.Grid) {
	g, tabsWidth := h.area.Inset(1, 0), h.tabs().Width()
	if h.area.Width() < minCockpitWidth {
		return g, grid.Grid{}
	}
	return g.Part(0, 0, g.Width()-tabsWidth-1, 1), g.After(g.Width() - tabsWidth)
}

func (h header) tabs() ui.Line {
	railInk, mapInk := h.Text.Bold(), h.Faint
	if h.mapOpen {
		railInk, mapInk = mapInk, railInk
	}
	return ui.Line{railInk.Span("rail"), ui.Gap(2), mapInk.Span("map")}
}

// figures is as much of the spending as leaves the counts their words, or else their numbers.
func (h header) figures(room int) ui.Line {
	const gap = 3
	var today, bareToday, used, bareUsed ui.Line
	if h.today != "" {
		bareToday = ui.Line{h.Muted.Span(h.today)}
		today = ui.Line{bareToday[0], h.Faint.Span(" today")}
	}
	if a := h.fullest; a.UsedPercent >= 1 {
		bareUsed = ui.Line{h.Faint.Span(a.period + " "), a.ink(h.Theme).Span(percentText(a.UsedPercent))}
		used = slices.Concat(bareUsed[:1], a.bar(h.Theme, 5), ui.Line{ui.Gap(1)}, bareUsed[1:])
	}
	if today == nil && used == nil {
		return nil
	}
	beside := func(withWords bool) int {
		return room - max(redCount(h.Theme, h.tally).Width()+otherCounts(h.Theme, h.tally, withWords).Width()+gap, len("Director   ")) - gap
	}
	long, short := ui.Join(ui.Gap(gap), today, used), ui.Join(ui.Gap(2), bareToday, bareUsed)
	if short.Width() <= beside(true) {
		return ui.FirstThatFits(beside(true), long, short)
	}
	return ui.FirstThatFits(beside(false), long, short, bareToday, nil)
}

// placeFigures takes their room from the right of the counts.
func (h header) placeFigures(g grid.Grid, hasTabs bool) (figures ui.Line, counts, area grid.Grid) {
	room := g.Width()
	if hasTabs {
		room -= 3
	}
	if figures = h.figures(room); len(figures) == 0 {
		return nil, g, grid.Grid{}
	}
	start := room - figures.Width()
	return figures, g.Part(0, 0, start-3, 1), g.Part(start, 0, figures.Width(), 1)
}

func (h header) zones() []zone {
	counts, tabs := h.split()
	_, counts, figures := h.placeFigures(counts, tabs.Width() > 0)
	zones := []zone{{area: tabs.Visible(), action: switchView}, {area: figures.Visible(), action: showUsage}}
	if h.anyWaits {
		zones = append(zones, zone{area: counts.Visible(), action: nextRed})
	}
	return zones
}

func (h header) draw() {
	counts, tabs := h.split()
	ui.Write(tabs, h.tabs()...)
	figures, counts, area := h.placeFigures(counts, tabs.Width() > 0)
	ui.Write(area, figures...)
	h.drawCounts(counts, len(figures) > 0)
}

// drawCounts drops the name first on a narrow screen, then the words, and then the counts of those that need nobody.
func (h header) drawCounts(g grid.Grid, besideFigures bool) {
	name := ui.Line{h.Text.Bold().Span("Director"), ui.Gap(3)}
	red, long, short := redCount(h.Theme, h.tally), otherCounts(h.Theme, h.tally, true), otherCounts(h.Theme, h.tally, false)
	waiting := h.tally
	waiting.Working, waiting.Leading, waiting.Paused = 0, 0, 0
	shortest := otherCounts(h.Theme, waiting, false)
	switch {
	case len(red)+len(long) == 0:
		ui.Write(g, name...)
	case slices.Concat(name, red, long).Width()+3 <= g.Width():
		ui.Write(g, slices.Concat(name, ui.Join(ui.Gap(3), red, long))...)
	case slices.Concat(red, long).Width()+3 <= g.Width():
		ui.Write(g, ui.Join(ui.Gap(3), red, long)...)
	case len(red) == 0:
		ui.Write(g, ui.FirstThatFits(g.Width(), slices.Concat(name, short), short, shortest)...)
	case besideFigures:
		counts := ui.Join(ui.Gap(2), red, short)
		ui.Write(g, ui.FirstThatFits(g.Width(), slices.Concat(name, counts), counts)...)
	case red.Width()+short.Width()+2 <= g.Width():
		ui.Write(ui.WriteRight(g, short...), red...)
	default:
		bareRed := ui.Line{attentionStyleOf(h.Theme, fleet.NeedsYou).count(h.tally.NeedsYou, "")}
		ui.Write(g, ui.FirstThatFits(g.Width(),
			ui.Join(ui.Gap(2), red, shortest), ui.Join(ui.Gap(2), bareRed, short), ui.Join(ui.Gap(2), bareRed, shortest),
		)...)
	}
}
