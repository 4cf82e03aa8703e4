package tui

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

// filterBar narrows the rail as the person types. It takes the footer's place.
type filterBar struct {
	*kit
	input   *lineInput
	outline *outline
	board   *board
}

func (m *model) openFilter() {
	m.push(&filterBar{m.kit, m.newLineInput("", "name, mission, role or state"), &m.outline, &m.board})
	m.outline.filter("", m.board)
}

func (f *filterBar) press(msg tea.KeyMsg) (tea.Cmd, bool) {
	switch {
	case f.keys.is(msg, confirm):
		return nil, true
	case f.keys.is(msg, nextChoice):
		f.outline.move(1)
	case f.keys.is(msg, priorChoice):
		f.outline.move(-1)
	default:
		f.input.press(msg)
		f.outline.filter(f.input.Value(), *f.board)
	}
	return nil, false
}

func (f *filterBar) undo() { f.outline.filter("", *f.board) }

func (f *filterBar) draw(g grid.Grid) {
	if g.Width() >= minCockpit-2 {
		const room = 26
		f.drawHints(g.After(g.Width()-room), f.hints())
		g = g.Part(0, 0, g.Width()-room-1, 1)
	}
	f.input.draw(g.After(write(g, f.Accent.of("/"))), true)
}

func (f *filterBar) hints() []key.Binding {
	return []key.Binding{f.keys.hint(confirm, "keep"), f.keys.hint(cancel, "clear")}
}
