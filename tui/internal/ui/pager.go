package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/viewport"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

// Document is what a Pager shows.
type Document struct {
	Lines []Line
}

// Pager is a dialog that shows more text than the screen can hold.
type Pager struct {
	theme    *Theme
	keys     Keys
	title    string
	maxWidth int
	content  func(width int) Document
	// view only keeps the scroll position. It holds a blank line for each of the document's.
	view viewport.Model

	// Layout sets these.
	panel    panel
	document Document
}

// NewPager returns a pager that calls content whenever its width changes.
func (w Widgets) NewPager(title string, maxWidth int, content func(width int) Document) *Pager {
	return &Pager{theme: w.Theme, keys: w.Keys, title: title, maxWidth: maxWidth, content: content, view: viewport.New(-1, 0)}
}

// Press implements Dialog.
func (p *Pager) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	switch {
	case p.keys.Is(msg, MoveDown, NextChoice):
		p.view.ScrollDown(1)
	case p.keys.Is(msg, MoveUp, PreviousChoice):
		p.view.ScrollUp(1)
	case p.keys.Is(msg, PageDown, Fold):
		p.view.HalfPageDown()
	case p.keys.Is(msg, PageUp):
		p.view.HalfPageUp()
	case p.keys.Is(msg, MoveTop):
		p.view.GotoTop()
	case p.keys.Is(msg, MoveBottom):
		p.view.GotoBottom()
	}
	return nil, p.keys.Is(msg, Confirm, Quit, Help)
}

func (p *Pager) handleMouse(mouse Mouse) (tea.Cmd, bool) {
	p.view.SetYOffset(p.view.YOffset + mouse.Wheel*WheelLines)
	return nil, false
}

// Layout implements Dialog.
func (p *Pager) Layout(area grid.Grid) {
	if width := max(panelTextWidth(area, p.maxWidth), 1); width != p.view.Width {
		p.view.Width, p.document = width, p.content(width)
		p.view.SetContent(strings.Repeat("\n", max(len(p.document.Lines)-1, 0)))
	}
	p.panel = placePanel(area, p.maxWidth, len(p.document.Lines))
	p.view.Height = p.panel.inside.Height()
	p.view.SetYOffset(p.view.YOffset) // This fits the position to the new height.
}

// Draw implements Dialog.
func (p *Pager) Draw() {
	g, lines := p.panel.inside, p.document.Lines
	p.panel.draw(p.theme, p.title)
	WriteLines(g.Inset(1, 0), lines[min(p.view.YOffset, len(lines)):])
	p.theme.DrawScrollbar(g.After(g.Width()-1), p.view.YOffset, len(lines))
}

// Hints implements Dialog.
func (p *Pager) Hints() []Hint {
	return []Hint{p.keys.Hint(MoveDown, "down"), p.keys.Hint(MoveUp, "up"), p.keys.Hint(Fold, "page"), p.keys.Hint(Cancel, "close")}
}
