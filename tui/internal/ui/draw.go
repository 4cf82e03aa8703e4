package ui

import (
	"slices"

	"github.com/charmbracelet/lipgloss"

	"director/internal/text/grid"
)

// Write draws spans at the top left of g, with an ellipsis if they do not fit, and returns the
// column after them.
func Write(g grid.Grid, spans ...Span) int {
	x := 0
	for _, s := range spans {
		x = g.Put(x, 0, s.Ink.Style, s.Text)
		if x > g.Width() {
			g.Put(g.Width()-1, 0, s.Ink.Style, "…")
			return g.Width()
		}
	}
	return x
}

// WriteRight draws spans at the top right of g, and returns the part of that row which is still free.
func WriteRight(g grid.Grid, spans ...Span) grid.Grid {
	width := Line(spans).Width()
	if width == 0 {
		return g.Row(0)
	}
	Write(g.After(g.Width()-width), spans...)
	return g.Part(0, 0, g.Width()-width-1, 1)
}

// WriteLines draws one line on each row, and returns the rows below them.
func WriteLines(g grid.Grid, lines []Line) grid.Grid {
	for y, l := range lines[:min(len(lines), g.Height())] {
		Write(g.Row(y), l...)
	}
	return g.Below(len(lines))
}

// Box draws a border with a title at its top left and a remark at its top right, and returns the
// blank inside.
func Box(g grid.Grid, edge Ink, title, remark Line) grid.Grid {
	border := lipgloss.RoundedBorder()
	right, bottom := g.Width()-1, g.Height()-1
	g.Fill(edge.Style, border.Left)
	g.Row(0).Fill(edge.Style, border.Top)
	g.Row(bottom).Fill(edge.Style, border.Bottom)
	g.Put(0, 0, edge.Style, border.TopLeft)
	g.Put(right, 0, edge.Style, border.TopRight)
	g.Put(0, bottom, edge.Style, border.BottomLeft)
	g.Put(right, bottom, edge.Style, border.BottomRight)
	top := g.Row(0).Inset(1, 0)
	if len(remark) > 0 {
		top = WriteRight(top, slices.Concat(Line{Gap(1)}, remark, Line{Gap(1)})...)
	}
	if len(title) > 0 {
		end := Write(top.Part(0, 0, top.Width()-1, 1), append(Line{Gap(1)}, title...)...)
		top.Put(end, 0, grid.Style{}, " ")
	}
	inside := g.Inset(1, 1)
	inside.Clear()
	return inside
}

// Recolour gives one ink to all that is drawn in g.
func Recolour(g grid.Grid, ink Ink) { g.Restyle(func(style *grid.Style) { *style = ink.Style }) }

// Highlight marks a row that is already drawn as selected: with a background, and a bar in its first column.
func (t *Theme) Highlight(row grid.Grid) {
	row.Put(0, 0, t.Accent.Style, "▌")
	t.Tint(row, t.Band)
}

// Tint gives a background to all that is drawn in g.
func (t *Theme) Tint(g grid.Grid, band Ink) {
	g.Restyle(func(style *grid.Style) {
		style.Bg = band.Style.Fg
		if style.Fg == nil {
			// The terminal's own text colour may be unreadable on this background.
			style.Fg = t.OnBand.Style.Fg
		}
	})
}

// DrawScrollbar marks, in a column, which part of a list is visible.
func (t *Theme) DrawScrollbar(column grid.Grid, first, total int) {
	if height := column.Height(); total > height && height > 0 {
		size := max(height*height/total, 1)
		column.Part(0, (height-size)*first/(total-height), 1, size).Fill(t.Faint.Style, "┃")
	}
}
