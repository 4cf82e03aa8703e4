package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text"
	"director/tui/internal/ui"
)

// maxFilter is more characters than any row could match.
const maxFilter = 1000

// filterBar is a dialog that filters the outline as the person types. It takes the footer's place.
type filterBar struct {
	footerInput
	outline *outline
}

func (f *flows) openFilter() tea.Cmd {
	f.outline.clearFilter()
	return f.open(&filterBar{footerInput{Widgets: f.Widgets, input: f.NewLineInput("", "name, mission, folder, branch or state")}, f.outline})
}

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

func (b *filterBar) Draw() { b.draw(b.Hints()) }

func (b *filterBar) Hints() []ui.Hint {
	return []ui.Hint{b.Keys.Hint(ui.Confirm, "keep"), b.Keys.Hint(ui.Cancel, "clear")}
}
