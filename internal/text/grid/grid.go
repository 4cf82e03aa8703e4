// Package grid is a screen of styled cells.
//
// Whatever is drawn is clipped, and control characters are dropped. So no size, position or text
// can make a drawing overflow, or reach the terminal as anything but text.
package grid

import (
	"image"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"
)

// Style is a cell's colours and attributes. A nil colour is the terminal's own.
type Style = cellbuf.Style

// Cell is one character. The right half of a wide one has no text.
type Cell struct {
	Text  string
	Style Style
}

// Grid is a rectangle of a screen, with its own coordinates. Copies share their cells.
type Grid struct {
	cells  []Cell
	stride int
	// bounds may reach past the screen or a parent. clip is the part that does not.
	bounds, clip image.Rectangle
}

// New returns a blank screen.
func New(width, height int) Grid {
	area := image.Rect(0, 0, max(width, 0), max(height, 0))
	g := Grid{cells: make([]Cell, area.Dx()*area.Dy()), stride: area.Dx(), bounds: area, clip: area}
	g.Clear()
	return g
}

// Width is the number of columns.
func (g Grid) Width() int { return g.bounds.Dx() }

// Height is the number of rows.
func (g Grid) Height() int { return g.bounds.Dy() }

// Visible is the part of the screen that drawing on g can change.
func (g Grid) Visible() image.Rectangle { return g.clip }

// Part returns a rectangle of g, which may lie partly or wholly outside it.
func (g Grid) Part(x, y, width, height int) Grid {
	g.bounds = image.Rect(0, 0, max(width, 0), max(height, 0)).Add(g.bounds.Min).Add(image.Pt(x, y))
	g.clip = g.clip.Intersect(g.bounds)
	return g
}

// Row returns one row of g.
func (g Grid) Row(y int) Grid { return g.Part(0, y, g.Width(), 1) }

// Inset returns g without so many columns on either side, and rows above and below.
func (g Grid) Inset(x, y int) Grid { return g.Part(x, y, g.Width()-2*x, g.Height()-2*y) }

// Below returns g without its first rows.
func (g Grid) Below(rows int) Grid { return g.Part(0, rows, g.Width(), g.Height()-rows) }

// After returns g without its first columns.
func (g Grid) After(columns int) Grid { return g.Part(columns, 0, g.Width()-columns, g.Height()) }

// At returns a cell, or the zero Cell outside g.
func (g Grid) At(x, y int) Cell {
	if p := g.bounds.Min.Add(image.Pt(x, y)); p.In(g.clip) {
		return g.line(p.Y)[p.X]
	}
	return Cell{}
}

// Clear blanks g.
func (g Grid) Clear() { g.Fill(Style{}, " ") }

// Fill sets every cell to one narrow character.
func (g Grid) Fill(style Style, character string) {
	for y := g.clip.Min.Y; y < g.clip.Max.Y; y++ {
		line := g.line(y)
		split(line, g.clip.Min.X)
		split(line, g.clip.Max.X)
		for x := g.clip.Min.X; x < g.clip.Max.X; x++ {
			line[x] = Cell{character, style}
		}
	}
}

// Restyle changes the style of every cell.
func (g Grid) Restyle(change func(*Style)) {
	for y := g.clip.Min.Y; y < g.clip.Max.Y; y++ {
		for x := g.clip.Min.X; x < g.clip.Max.X; x++ {
			change(&g.line(y)[x].Style)
		}
	}
}

// Put draws one line of text, and returns the column after it. Colour sequences in the text
// change the style until the text ends. Every other sequence is dropped.
func (g Grid) Put(x, y int, style Style, text string) int {
	x, _ = g.put(x, y, style, text)
	return x
}

func (g Grid) put(x, y int, style Style, text string) (int, Style) {
	for text = strings.ToValidUTF8(text, "\uFFFD"); text != ""; {
		character, width, n, _ := ansi.DecodeSequence(text, ansi.NormalState, nil)
		text = text[max(n, 1):]
		switch {
		case width > 0:
			g.set(x, y, Cell{character, style}, width)
			x += width
		case ansi.HasCsiPrefix(character) && strings.HasSuffix(character, "m"):
			readStyle(character, &style)
		case combining(character):
			g.join(x-1, y, character)
		}
	}
	return x, style
}

func (g Grid) line(y int) []Cell { return g.cells[y*g.stride : (y+1)*g.stride] }

func (g Grid) set(x, y int, cell Cell, width int) {
	p := g.bounds.Min.Add(image.Pt(x, y))
	if !p.In(g.clip) {
		return
	}
	if width > 1 && p.X+1 == g.clip.Max.X {
		cell.Text, width = " ", 1
	}
	line := g.line(p.Y)
	split(line, p.X)
	split(line, p.X+min(width, 2))
	line[p.X] = cell
	if width > 1 {
		line[p.X+1] = Cell{Style: cell.Style}
	}
}

// join adds an accent to the character that was just drawn.
func (g Grid) join(x, y int, accent string) {
	if p := g.bounds.Min.Add(image.Pt(x, y)); g.At(x, y).Text != "" {
		g.line(p.Y)[p.X].Text += accent
	}
}

// split blanks a wide character that has one half on either side of column x's left edge.
func split(line []Cell, x int) {
	if x > 0 && x < len(line) && line[x].Text == "" {
		line[x-1].Text, line[x].Text = " ", " "
	}
}
