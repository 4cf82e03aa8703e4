package tui

import (
	"director/internal/config"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	// maxHints keeps a wide footer calm.
	maxHints = 6
	// narrowFooter is the width below which the last two keys share a label, to leave room for the row's own.
	narrowFooter = 36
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
	// marks counts the marked sessions, if there are any.
	marks ui.Line
}

func (f footer) draw(g grid.Grid) {
	_, inFooter := f.dialog.(footerDialog)
	switch {
	case inFooter: // It draws itself in this place.
	case f.dialog != nil:
		f.DrawHints(g, f.dialog.Hints())
	case f.inSession:
		ui.Write(g, f.Muted.Bold().Span(f.Keys.Label(config.ComeBack)), f.Faint.Span(" comes back here"))
	case f.marks != nil && len(f.hints) > 0:
		f.drawMarks(g)
	default:
		f.drawKeys(f.drawFilter(g))
	}
}

// drawMarks ends with the key that goes back. On a narrow screen that gives up its label to the keys that act.
func (f footer) drawMarks(g grid.Grid) {
	acting, back := f.hints[:len(f.hints)-1], f.hints[len(f.hints)-1]
	if g.Width() < narrowFooter {
		back.SetHelp(back.Help().Key, "")
	}
	f.DrawHintsBefore(f.drawFilter(g.After(ui.Write(g, f.marks...)+2)), acting, back)
}

// drawFilter returns the rest of the line.
func (f footer) drawFilter(g grid.Grid) grid.Grid {
	if f.filter == "" {
		return g
	}
	return g.After(ui.Write(g.Part(0, 0, g.Width()/3, 1), f.Accent.Span("/"+f.filter)) + 2)
}

// drawKeys ends with the two keys that lead to all the others.
func (f footer) drawKeys(g grid.Grid) {
	last := []ui.Hint{f.Keys.Hint(ui.Palette, "more"), f.Keys.Hint(ui.Help, "help")}
	if g.Width() < narrowFooter && last[0].Enabled() && last[1].Enabled() {
		last = []ui.Hint{ui.FixedHint(f.Keys.Label(ui.Palette)+" "+f.Keys.Label(ui.Help), "help")}
	}
	f.DrawHintsBefore(g, f.hints[:min(len(f.hints), maxHints)], last...)
}

// footerDialog is a dialog that takes the footer's place, and dims nothing.
type footerDialog interface{ inFooter() }

// footerInput is the field of such a dialog.
type footerInput struct {
	ui.Widgets
	input *ui.LineInput

	// Layout sets these.
	textArea, hintsArea grid.Grid
}

func (b *footerInput) inFooter() {}

func (b *footerInput) TakesText() bool { return true }

func (b *footerInput) Layout(area grid.Grid) {
	const hintsWidth = 26
	b.textArea, b.hintsArea = area, grid.Grid{}
	if area.Width() >= minCockpitWidth-2 {
		b.textArea, b.hintsArea = area.Part(0, 0, area.Width()-hintsWidth-1, 1), area.After(area.Width()-hintsWidth)
	}
	b.input.Layout(b.textArea.After(1), true)
}

func (b *footerInput) draw(hints []ui.Hint) {
	b.DrawHints(b.hintsArea, hints)
	ui.Write(b.textArea, b.Accent.Span("/"))
	b.input.Draw()
}
