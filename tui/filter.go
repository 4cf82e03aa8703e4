package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// filterBar narrows the rail as the person types. It takes the footer's place.
type filterBar struct {
	*kit
	input           *ui.LineInput
	area, hintsArea grid.Grid
	outline         *outline
	board           *board
}

func (m *model) openFilter() {
	m.push(&filterBar{kit: m.kit, input: m.widgets.NewLineInput("", "name, mission, role or state"), outline: &m.outline, board: &m.board})
	m.outline.filter("", m.board)
}

func (f *filterBar) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	switch {
	case f.keys.Is(msg, ui.Confirm):
		return nil, true
	case f.keys.Is(msg, ui.NextChoice):
		f.outline.move(1)
	case f.keys.Is(msg, ui.PreviousChoice):
		f.outline.move(-1)
	default:
		f.input.Press(msg)
		f.outline.filter(f.input.Value(), *f.board)
	}
	return nil, false
}

func (f *filterBar) Cancel() { f.outline.filter("", *f.board) }

func (f *filterBar) Layout(area grid.Grid) {
	const hintsWidth = 26
	f.area, f.hintsArea = area, grid.Grid{}
	if area.Width() >= minCockpitWidth-2 {
		f.area, f.hintsArea = area.Part(0, 0, area.Width()-hintsWidth-1, 1), area.After(area.Width()-hintsWidth)
	}
	f.input.Layout(f.area.After(1), true)
}

func (f *filterBar) Draw() {
	f.DrawHints(f.hintsArea, f.Hints())
	ui.Write(f.area, f.Accent.Span("/"))
	f.input.Draw()
}

func (f *filterBar) Hints() []ui.Hint {
	return []ui.Hint{f.keys.Hint(ui.Confirm, "keep"), f.keys.Hint(ui.Cancel, "clear")}
}
