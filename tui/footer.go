package tui

import (
	"director/internal/config"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// footer is the bottom line, which says what the keys do now.
type footer struct {
	ui.Widgets
	// dialog is the one on top, or nil.
	dialog ui.Dialog
	// inSession means that the keys go to the stage, and not to the dashboard.
	inSession bool
	filter    string
	hints     []ui.Hint
}

func (f footer) draw(g grid.Grid) {
	_, isFilterBar := f.dialog.(*filterBar)
	switch {
	case isFilterBar: // It draws itself in this place.
	case f.dialog != nil:
		f.DrawHints(g, f.dialog.Hints())
	case f.inSession:
		ui.Write(g, f.Muted.Bold().Span(f.Keys.Label(config.ComeBack)), f.Faint.Span(" comes back here"))
	case f.filter != "":
		end := ui.Write(g.Part(0, 0, g.Width()/3, 1), f.Accent.Span("/"+f.filter))
		f.DrawHints(g.After(end+2), f.hints)
	default:
		f.DrawHints(g, f.hints)
	}
}
