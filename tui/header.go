package tui

import (
	"slices"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// header is the top line: the counts of the fleet and, where there is room, a tab for each view.
type header struct {
	*ui.Theme
	area    grid.Grid
	tally   api.Tally
	mapOpen bool
	// anyWaits means that some session waits for the person, red or not.
	anyWaits bool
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

func (h header) zones() []zone {
	counts, tabs := h.split()
	zones := []zone{{area: tabs.Visible(), action: switchView}}
	if h.anyWaits {
		zones = append(zones, zone{area: counts.Visible(), action: nextRed})
	}
	return zones
}

func (h header) draw() {
	counts, tabs := h.split()
	ui.Write(tabs, h.tabs()...)
	h.drawCounts(counts)
}

// drawCounts drops the name first on a narrow screen, then the words, and then the counts of those that need nobody.
func (h header) drawCounts(g grid.Grid) {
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
	case red.Width()+short.Width()+2 <= g.Width():
		ui.Write(ui.WriteRight(g, short...), red...)
	default:
		bareRed := ui.Line{attentionStyleOf(h.Theme, fleet.NeedsYou).count(h.tally.NeedsYou, "")}
		ui.Write(g, ui.FirstThatFits(g.Width(),
			ui.Join(ui.Gap(2), red, shortest), ui.Join(ui.Gap(2), bareRed, short), ui.Join(ui.Gap(2), bareRed, shortest),
		)...)
	}
}
