package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"director/internal/text"
	"director/internal/text/grid"
)

// span is text in one ink.
type span struct {
	ink  ink
	text string
}

func gap(columns int) span { return span{text: strings.Repeat(" ", max(columns, 0))} }

// line is spans side by side.
type line []span

func (l line) width() int {
	width := 0
	for _, s := range l {
		width += ansi.StringWidth(s.text)
	}
	return width
}

// and adds a span, after a separator if the line has something already. It skips an empty one.
func (l line) and(separator, next span) line {
	switch {
	case next.text == "":
		return l
	case len(l) == 0:
		return line{next}
	default:
		return append(slices.Clip(l), separator, next)
	}
}

// widest returns the first line that fits, or else the last.
func widest(room int, lines ...line) line {
	for _, l := range lines {
		if l.width() <= room {
			return l
		}
	}
	return lines[len(lines)-1]
}

// write draws spans at the top left of g, with an ellipsis if they do not fit, and returns the
// column after them.
func write(g grid.Grid, spans ...span) int {
	x := 0
	for _, s := range spans {
		if x = g.Put(x, 0, s.ink.style, s.text); x > g.Width() {
			g.Put(g.Width()-1, 0, s.ink.style, "…")
			return g.Width()
		}
	}
	return x
}

// writeRight draws spans at the top right of g, and returns the part of that row which is left.
func writeRight(g grid.Grid, spans ...span) grid.Grid {
	width := line(spans).width()
	if width == 0 {
		return g.Row(0)
	}
	write(g.After(g.Width()-width), spans...)
	return g.Part(0, 0, g.Width()-width-1, 1)
}

// writeLines draws one line on each row, and returns the rows below them.
func writeLines(g grid.Grid, lines []line) grid.Grid {
	for y, l := range lines[:min(len(lines), g.Height())] {
		write(g.Row(y), l...)
	}
	return g.Below(len(lines))
}

// wrap breaks a span's text into lines of at most the given width.
func wrap(s span, width int) []line {
	plain := strings.TrimSpace(strings.ReplaceAll(text.Plain(s.text), "\t", "    "))
	if plain == "" {
		return nil
	}
	var lines []line
	for part := range strings.SplitSeq(ansi.Wrap(plain, max(width, 1), ""), "\n") {
		lines = append(lines, line{s.ink.of(part)})
	}
	return lines
}

// excerpt is wrap for text of any length, of which at most so many lines are shown.
func excerpt(s span, width, most int) []line {
	s.text = text.Clip(s.text, 2*max(width, 1)*max(most, 1))
	lines := wrap(s, width)
	if len(lines) > most {
		if lines = lines[:max(most, 0)]; most > 0 {
			lines[most-1][0].text += "…"
		}
	}
	return lines
}

// box draws a border with a title at its top left and a remark at its top right, and returns the
// blank inside.
func box(g grid.Grid, edge ink, title, remark line) grid.Grid {
	border := lipgloss.RoundedBorder()
	right, bottom := g.Width()-1, g.Height()-1
	g.Fill(edge.style, border.Left)
	g.Row(0).Fill(edge.style, border.Top)
	g.Row(bottom).Fill(edge.style, border.Bottom)
	g.Put(0, 0, edge.style, border.TopLeft)
	g.Put(right, 0, edge.style, border.TopRight)
	g.Put(0, bottom, edge.style, border.BottomLeft)
	g.Put(right, bottom, edge.style, border.BottomRight)
	top := g.Row(0).Inset(1, 0)
	if len(remark) > 0 {
		top = writeRight(top, slices.Concat(line{gap(1)}, remark, line{gap(1)})...)
	}
	if len(title) > 0 {
		end := write(top.Part(0, 0, top.Width()-1, 1), append(line{gap(1)}, title...)...)
		top.Put(end, 0, grid.Style{}, " ")
	}
	inside := g.Inset(1, 1)
	inside.Clear()
	return inside
}

// highlight lays the selection's band over a finished row, and its bar in the first column.
func (l *look) highlight(row grid.Grid) {
	row.Put(0, 0, l.Accent.style, "▌")
	row.Restyle(func(style *grid.Style) {
		if style.Bg = l.Band.style.Fg; style.Fg == nil {
			// The terminal's own colour may not read on the band.
			style.Fg = l.OnBand.style.Fg
		}
	})
}

// scrollbar marks, in a column, which part of a list is in sight.
func (l *look) scrollbar(column grid.Grid, first, total int) {
	if height := column.Height(); total > height && height > 0 {
		size := max(height*height/total, 1)
		column.Part(0, (height-size)*first/(total-height), 1, size).Fill(l.Faint.style, "┃")
	}
}

// reveal returns the first row to show, so that rows from and to are in sight and the list moves
// as little as it can. Where both do not fit, to wins.
func reveal(first, from, to, height, total int) int {
	return clamp(max(min(first, from), to-height+1), 0, total-height)
}

// clamp keeps n between low and high. If they cross, low wins.
func clamp(n, low, high int) int { return max(min(n, high), low) }
