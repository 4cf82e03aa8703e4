package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// maxFilter is more characters than any row could match.
const maxFilter = 1000

// filterBar is a dialog that filters the outline as the person types. It takes the footer's place.
type filterBar struct {
	ui.Widgets
	outline *outline
	input   *ui.LineInput

	// Layout sets these.
	textArea, hintsArea grid.Grid
}

func (f *flows) openFilter() tea.Cmd {
	f.outline.clearFilter()
	return f.open(&filterBar{Widgets: f.Widgets, outline: f.outline, input: f.NewLineInput("", "name, mission, role or state")})
}

func (b *filterBar) TakesText() bool { return true }

func (b *filterBar) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	switch {
	case b.Keys.Is(msg, ui.Confirm):
		return nil, true
	case b.Keys.Is(msg, ui.NextChoice):
		b.outline.move(1)
	case b.Keys.Is(msg, ui.PreviousChoice):
		b.outline.move(-1)
	default:
		b.input.Press(msg)
		b.outline.setFilter(text.Clip(b.input.Value(), maxFilter))
	}
	return nil, false
}

var _ ui.Canceller = (*filterBar)(nil)

func (b *filterBar) Cancel() { b.outline.clearFilter() }

func (b *filterBar) Layout(area grid.Grid) {
	const hintsWidth = 26
	b.textArea, b.hintsArea = area, grid.Grid{}
	if area.Width() >= minCockpitWidth-2 {
		b.textArea, b.hintsArea = area.Part(0, 0, area.Width()-hintsWidth-1, 1), area.After(area.Width()-hintsWidth)
	}
	b.input.Layout(b.textArea.After(1), true)
}

func (b *filterBar) Draw() {
	b.DrawHints(b.hintsArea, b.Hints())
	ui.Write(b.textArea, b.Accent.Span("/"))
	b.input.Draw()
}

func (b *filterBar) Hints() []ui.Hint {
	return []ui.Hint{b.Keys.Hint(ui.Confirm, "keep"), b.Keys.Hint(ui.Cancel, "clear")}
}
