package ui

import (
	"director/internal/text"
	"director/internal/text/grid"
)

const (
	dialogWidth = 64
	// minPaddedHeight is the lowest area in which a panel has a blank row above and below its content.
	minPaddedHeight = 12
)

// panel is the place of a dialog's box.
type panel struct {
	box grid.Grid
	// inside includes a column of margin on either side. It may have fewer rows than were asked for.
	inside grid.Grid
}

// placePanel puts a box a little above the middle of the area.
func placePanel(area grid.Grid, maxWidth, rows int) panel {
	padding := 0
	if area.Height() >= rows+4 && area.Height() >= minPaddedHeight {
		padding = 1
	}
	width, height := min(maxWidth, area.Width()), min(rows+2+2*padding, area.Height())
	box := area.Part((area.Width()-width)/2, min(area.Height()/6, area.Height()-height), width, height)
	return panel{box, box.Inset(1, 1).Inset(0, padding)}
}

// panelTextWidth is the room for text in such a box.
func panelTextWidth(area grid.Grid, maxWidth int) int { return min(maxWidth, area.Width()) - 4 }

func (p panel) draw(t *Theme, title string) {
	Box(p.box, t.Faint, Line{t.Text.Bold().Span(text.KeepEnds(title, p.box.Width()-4))}, nil)
}
