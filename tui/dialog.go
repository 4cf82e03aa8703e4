package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/ui"
)

// replier is a dialog that replies to the previewed session. It leaves that session's screen visible.
type replier interface{ replies() }

// dialog is the one on top, or nil.
func (m *model) dialog() ui.Dialog { return m.dialogs.Top() }

// push returns no command, so that an action can end with it.
func (m *model) push(d ui.Dialog) tea.Cmd {
	m.dialogs.Push(d)
	return nil
}

func (m *model) drawDialog(l layout) {
	switch d := m.dialog().(type) {
	case nil:
	case *filterBar:
		d.Layout(l.footer.Inset(1, 0))
		d.Draw()
	default:
		area := l.body
		if _, ok := d.(replier); ok && l.detail.Width() > 0 {
			area = l.list
		} else if l.topRule.Height() == 0 {
			area = m.screen.Part(0, 0, area.Width(), l.header.Height()+area.Height())
		}
		ui.Recolour(area, m.Rule)
		d.Layout(area)
		d.Draw()
	}
}
