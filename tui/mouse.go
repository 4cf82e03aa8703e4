package tui

import (
	"image"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const doubleClick = 400 * time.Millisecond

// zone is something on the screen that can be pointed at: a row, or a button for an action.
type zone struct {
	area image.Rectangle
	row  rowID
	// handle is a session's badge, or the arrow that folds a group.
	handle image.Rectangle
	action ui.ActionName
}

// pointer is what the mouse can reach in the last frame, and its last click.
type pointer struct {
	zones     []zone
	clicked   rowID
	clickedAt time.Time
}

func (p *pointer) button(area grid.Grid, name ui.ActionName) {
	p.zones = append(p.zones, zone{area: area.Visible(), action: name})
}

// addRow records where a row was drawn.
func (m *model) addRow(area grid.Grid, r row, handle grid.Grid) {
	m.pointer.zones = append(m.pointer.zones, zone{area: area.Visible(), row: r.id(), handle: handle.Visible()})
	if r.session != nil && r.session == m.explained() {
		m.tooltip.anchor = handle
	}
}

// at returns the zone that was drawn last at a point, or the zero one.
func (p *pointer) at(point image.Point) zone {
	for _, z := range slices.Backward(p.zones) {
		if point.In(z.area) {
			return z
		}
	}
	return zone{}
}

func (m *model) pointed(mouse ui.Mouse) tea.Cmd {
	if m.dialogs.Top() != nil {
		return m.dialogs.HandleMouse(mouse)
	}
	point, wheel, click := mouse.At, mouse.Wheel, mouse.Click
	z := m.pointer.at(point)
	switch {
	case wheel != 0 && point.In(m.layout().detail.Visible()):
		return m.preview.scrollBack(m.outline.selectedSession(), -wheel*ui.WheelLines)
	case wheel != 0:
		m.scroll += wheel * ui.WheelLines
	case click:
		m.tooltip.leave()
		return m.click(z, point)
	case point.In(z.handle):
		return m.tooltip.hover(m.runner, z.row.Session)
	}
	m.tooltip.leave()
	return nil
}

func (m *model) click(z zone, point image.Point) tea.Cmd {
	m.touch()
	if z.action != "" {
		return m.perform(m.keymap.byName[z.action])
	}
	if z.row == (rowID{}) {
		return nil
	}
	m.outline.moveTo(z.row)
	p, now := &m.pointer, m.env.now()
	double := p.clicked == z.row && now.Sub(p.clickedAt) < doubleClick
	p.clicked, p.clickedAt = z.row, now
	switch {
	case z.row.Session == "" && point.In(z.handle):
		m.outline.toggleFold()
	case double:
		p.clicked = rowID{}
		return m.perform(m.keymap.byName[openRow])
	}
	return nil
}
