package tui

import tea "github.com/charmbracelet/bubbletea"

func (m *model) mapOpen() bool {
	_, isMap := m.view.(*fleetMap)
	return isMap
}

func (m *model) setMapOpen(open bool) {
	if open {
		m.view = &fleetMap{theme: m.Theme, outline: m.outline}
	} else {
		m.view = &rail{outline: m.outline, alone: m.options.View == Rail}
	}
}

func (m *model) toggleMap() {
	m.setMapOpen(!m.mapOpen())
	m.outline.groupByMission()
}

// moveSideways goes left (-1) or right (1).
func (m *model) moveSideways(by int) {
	m.outline.moveToGroup(m.view.groupBeside(by, m.divideScreen().list.Width()))
}

// openSelected opens a session, or a mission's menu. It folds any other heading.
func (m *model) openSelected() tea.Cmd {
	if s := m.outline.selectedSession(); s != nil {
		return m.openSession(s)
	}
	if m.outline.selectedMission() != nil {
		return m.flows.openMissionMenu()
	}
	m.outline.toggleFold()
	return nil
}

func (m *model) openSession(s *session) tea.Cmd {
	cmd := m.stage.open(s, m.screen.Width())
	if cmd != nil {
		m.tooltip.unpin()
	}
	return cmd
}

// backStep returns what the back key would do now, and its label. The label is empty if that is nothing.
func (m *model) backStep() (label string, step func() tea.Cmd) {
	noCommand := func(change func()) func() tea.Cmd {
		return func() tea.Cmd {
			change()
			return nil
		}
	}
	switch {
	case m.tooltip.pinned:
		return "close", noCommand(m.tooltip.unpin)
	case m.preview.linesBack > 0:
		return "live", noCommand(m.preview.showLive)
	case m.outline.Filter != "":
		return "clear filter", noCommand(m.outline.clearFilter)
	case len(m.outline.marked()) > 0:
		return "unmark", noCommand(m.clearMarks)
	case m.absence.hinted:
		return "dismiss", noCommand(func() { m.absence.hinted = false })
	case len(m.notes.warnings()) > 0:
		return "dismiss", noCommand(m.notes.dismissWarnings)
	case m.stage.showing != "":
		return "close stage", m.stage.close
	default:
		return "", noCommand(func() {})
	}
}

func (m *model) goBack() tea.Cmd {
	_, step := m.backStep()
	return step()
}
