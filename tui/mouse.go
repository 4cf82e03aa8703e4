package tui

import (
	"image"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const doubleClickInterval = 400 * time.Millisecond

// zone is a part of the screen that reacts to the mouse: a row, or a button for an action.
type zone struct {
	area image.Rectangle
	row  rowID
	// handle is a session's badge, which has a tooltip, or a heading's arrow, which folds it.
	handle image.Rectangle
	action ui.ActionName
}

func rowZone(r row, area, handle grid.Grid) zone {
	return zone{area: area.Visible(), row: r.id(), handle: handle.Visible()}
}

// zoneAt returns the last of the zones that hold a point, or the zero one.
func zoneAt(zones []zone, point image.Point) zone {
	for _, z := range slices.Backward(zones) {
		if point.In(z.area) {
			return z
		}
	}
	return zone{}
}

// handleOf is empty for a row that is not on the screen.
func handleOf(zones []zone, id rowID) image.Rectangle {
	if i := slices.IndexFunc(zones, func(z zone) bool { return z.row == id }); i >= 0 {
		return zones[i].handle
	}
	return image.Rectangle{}
}

// click is the row that was clicked, and when.
type click struct {
	row rowID
	at  time.Time
}

func (m *model) handleMouse(mouse ui.Mouse) tea.Cmd {
	if m.dialogs.Top() != nil {
		return m.dialogs.HandleMouse(mouse)
	}
	z := zoneAt(append(m.header().zones(), m.view.zones()...), mouse.At)
	onHandle := mouse.At.In(z.handle)
	switch {
	case mouse.Wheel != 0 && mouse.At.In(m.areas.detail.Visible()):
		return m.preview.scrollBack(m.outline.selectedSession(), -mouse.Wheel*ui.WheelLines)
	case mouse.Wheel != 0:
		m.view.scrollBy(mouse.Wheel * ui.WheelLines)
	case mouse.Click:
		m.tooltip.leave()
		return m.handleClick(z, onHandle)
	case onHandle:
		return m.tooltip.hover(m.runner, z.row.Session)
	}
	m.tooltip.leave()
	return nil
}

func (m *model) handleClick(z zone, onHandle bool) tea.Cmd {
	m.noteInput()
	m.guard.lower()
	if z.action != "" {
		return m.perform(m.keymap.byName[z.action])
	}
	// The card of a group that has no heading is a zone, but not a row.
	if m.outline.indexOf(z.row) < 0 {
		return nil
	}
	m.outline.moveTo(z.row)
	now := m.env.now()
	double := m.lastClick.row == z.row && now.Sub(m.lastClick.at) < doubleClickInterval
	m.lastClick = click{z.row, now}
	switch {
	case z.row.Session == "" && onHandle:
		m.outline.toggleFold()
	case double:
		m.lastClick = click{}
		return m.perform(m.keymap.byName[openRow])
	}
	return nil
}
