package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/ui"
)

func (m *model) toggleMap() {
	m.mapOpen, m.scroll = !m.mapOpen, 0
	m.outline.setByAttention(false)
}

// moveSideways goes to the next column of the map, or the next group where there is only one.
func (m *model) moveSideways(by int) {
	next := m.outline.adjacentGroup(by)
	if m.mapOpen {
		if cards := m.layOutMap(m.layout().list.Width()); cards.columns > 1 {
			next = cards.beside(m.outline.selected().group, by)
		}
	}
	m.outline.moveToGroup(next)
}

// backStep is what the key that goes back would do now, with its label, or nil.
func (m *model) backStep() (string, func() tea.Cmd) {
	switch {
	case m.tooltip.pinned:
		return "close", func() tea.Cmd { m.tooltip.unpin(); return nil }
	case m.preview.linesBack > 0:
		return "live", func() tea.Cmd { m.preview.showLive(); return nil }
	case m.outline.Filter != "":
		return "clear filter", func() tea.Cmd { m.outline.clearFilter(); return nil }
	case len(m.notes.warnings()) > 0:
		return "dismiss", func() tea.Cmd { m.notes.dismissWarnings(); return nil }
	case m.stage.showing != "":
		return "close stage", m.stage.close
	default:
		return "", nil
	}
}

func (m *model) goBack() tea.Cmd {
	if _, step := m.backStep(); step != nil {
		return step()
	}
	return nil
}

// sight is where the selection is in the list, and how much of the list the screen shows.
type sight struct {
	row          rowID
	line, height int
}

// keepInSight scrolls to the selection when it has moved, and otherwise leaves the list where the wheel put it.
func (m *model) keepInSight() {
	list := m.layout().list
	var from, to, total int
	if m.mapOpen {
		from, to, total = m.layOutMap(list.Width()).locate(m.outline.selected(), list.Height())
	} else {
		from, to, total = m.locateOnRail(list.Height())
	}
	now := sight{m.outline.selected().id(), to, list.Height()}
	if now != m.revealed {
		m.revealed, m.scroll = now, ui.ScrollTo(m.scroll, from, to, list.Height(), total)
	}
	m.scroll = ui.Clamp(m.scroll, 0, total-list.Height())
}

// openSelected opens a session, or a mission's menu. Any other heading is folded.
func (m *model) openSelected() tea.Cmd {
	if s := m.outline.selectedSession(); s != nil {
		cmd := m.stage.open(s, m.screen.Width())
		if cmd != nil {
			m.tooltip.unpin()
		}
		return cmd
	}
	if m.outline.selectedMission() != nil {
		return m.flows.openMissionMenu()
	}
	m.outline.toggleFold()
	return nil
}

// previewedSession is the session whose screen is shown, or nil.
func (m *model) previewedSession() *session {
	if m.layout().detail.Width() == 0 {
		return nil
	}
	return m.outline.selectedSession()
}
