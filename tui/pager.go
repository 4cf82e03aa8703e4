package tui

import (
	"image"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

// pager shows more text than the screen may hold.
type pager struct {
	*kit
	title    string
	maxWidth int
	content  func(width int) []line

	// lines is the content at the width that it was last drawn at. view scrolls over as many rows.
	lines []line
	view  viewport.Model
	// stops is the lines that the sideways keys go to, in order.
	stops []int
}

func (k *kit) newPager(title string, maxWidth int, content func(width int) []line) *pager {
	return &pager{kit: k, title: title, maxWidth: maxWidth, content: content, view: viewport.New(-1, 0)}
}

func (p *pager) press(msg tea.KeyMsg) (tea.Cmd, bool) {
	is := func(name actionName) bool { return p.keys.is(msg, name) }
	switch {
	case is(moveDown), is(nextChoice):
		p.view.ScrollDown(1)
	case is(moveUp), is(priorChoice):
		p.view.ScrollUp(1)
	case is(pageDown), is(foldGroup):
		p.view.HalfPageDown()
	case is(pageUp):
		p.view.HalfPageUp()
	case is(moveRight), is(nextField):
		if i, _ := slices.BinarySearch(p.stops, p.view.YOffset+1); i < len(p.stops) {
			p.view.SetYOffset(p.stops[i])
		}
	case is(moveLeft), is(previousField):
		i, _ := slices.BinarySearch(p.stops, p.view.YOffset)
		p.view.SetYOffset(append([]int{0}, p.stops...)[i])
	case is(moveTop):
		p.view.GotoTop()
	case is(moveBottom):
		p.view.GotoBottom()
	}
	return nil, is(confirm) || is(quit) || is(showHelp)
}

func (p *pager) point(_ image.Point, wheel int, _ bool) (tea.Cmd, bool) {
	p.view.SetYOffset(p.view.YOffset + wheel*wheelLines)
	return nil, false
}

func (p *pager) draw(area grid.Grid) {
	if width := max(innerWidth(area, p.maxWidth), 1); width != p.view.Width {
		p.view.Width, p.lines = width, p.content(width)
		p.view.SetContent(strings.Repeat("\n", max(len(p.lines)-1, 0)))
	}
	g := p.panel(area, p.title, p.maxWidth, len(p.lines))
	p.view.Height = g.Height()
	p.view.SetYOffset(p.view.YOffset)
	writeLines(g.Inset(1, 0), p.lines[min(p.view.YOffset, len(p.lines)):])
	p.scrollbar(g.After(g.Width()-1), p.view.YOffset, len(p.lines))
}

func (p *pager) hints() []key.Binding {
	hints := []key.Binding{p.keys.hint(moveDown, "down"), p.keys.hint(moveUp, "up"), p.keys.hint(foldGroup, "page")}
	if len(p.stops) > 1 {
		hints = append(hints, p.keys.hint(moveRight, "next file"), p.keys.hint(moveLeft, "previous file"))
	}
	return append(hints, p.keys.hint(cancel, "close"))
}
