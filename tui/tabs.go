package tui

import (
	"image"

	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const tabGap = 2

// tabs is a row of ASCII words, one of which is chosen. Where they do not all fit, only that one is shown.
type tabs struct {
	words  []string
	chosen int
}

func (ts tabs) width() int {
	width := -tabGap
	for _, word := range ts.words {
		width += len(word) + tabGap
	}
	return width
}

func (ts tabs) draw(t *ui.Theme, g grid.Grid) {
	if ts.width() > g.Width() {
		ui.Write(g, t.Text.Bold().Span(ts.words[ts.chosen]), t.Accent.Span(" ›"))
		return
	}
	for i, word := range ts.words {
		ink := t.Faint
		if i == ts.chosen {
			ink = t.Accent.Bold()
		}
		g = g.After(ui.Write(g, ink.Span(word)) + tabGap)
	}
}

// clicked returns the tab that a click chooses. Where only one is shown, that is the next.
func (ts tabs) clicked(g grid.Grid, at image.Point) int {
	if ts.width() > g.Width() && at.In(g.Visible()) {
		return (ts.chosen + 1) % len(ts.words)
	}
	for i, word := range ts.words {
		if at.In(g.Part(0, 0, len(word), 1).Visible()) {
			return i
		}
		g = g.After(len(word) + tabGap)
	}
	return ts.chosen
}
