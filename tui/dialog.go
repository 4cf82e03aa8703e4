package tui

import "director/tui/internal/ui"

func (m *model) drawDialog(l layout) {
	switch d := m.dialogs.Top().(type) {
	case nil:
	case *filterBar:
		d.Layout(l.footer.Inset(1, 0))
		d.Draw()
	default:
		area := l.body
		if _, ok := d.(replyDialog); ok && l.detail.Width() > 0 {
			area = l.list
		} else if l.topRule.Height() == 0 {
			area = m.screen.Part(0, 0, area.Width(), l.header.Height()+area.Height())
		}
		ui.Recolour(area, m.Rule)
		d.Layout(area)
		d.Draw()
	}
}
