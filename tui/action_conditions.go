package tui

// These are for an action's whyNot. Each returns the reason to show, or "" if the action can be taken.

func needsRow(m *model) string {
	switch {
	case len(m.outline.rows) > 0:
		return ""
	case m.outline.Filter != "":
		return "Nothing matches the filter: " + m.Keys.Label(goBack) + " clears it."
	default:
		return "There is no session yet: " + m.Keys.Label(newSession) + " starts one."
	}
}

func needsSession(m *model) string {
	if r := m.outline.selected(); r.group != nil && r.session == nil {
		return "Select a session first."
	}
	return needsRow(m)
}

func needsLive(m *model) string {
	if s := m.outline.selectedSession(); s != nil && !s.live() {
		return s.Name + " has ended: " + m.Keys.Label(restart) + " restarts it."
	}
	return needsSession(m)
}

func needsOpenable(m *model) string {
	if m.outline.selectedSession() == nil {
		return needsRow(m)
	}
	return needsLive(m)
}

func needsWaiting(m *model) string {
	if len(m.hosts.board.waiting) == 0 {
		return "Nobody needs you."
	}
	return ""
}

func needsRail(m *model) string {
	if m.mapOpen() {
		return "The map is always by mission."
	}
	return ""
}

func needsPreview(m *model) string {
	if !m.divideScreen().hasDetail() {
		return "There is no preview in this view."
	}
	return needsSession(m)
}

func needsMission(m *model) string {
	if m.outline.selectedMission() == nil {
		return "Select a mission, or a session that is on one."
	}
	return ""
}

func needsSessionOrMission(m *model) string {
	if m.outline.selectedMission() != nil {
		return ""
	}
	return needsSession(m)
}

func needsQueued(m *model) string {
	if s := m.outline.selectedSession(); s != nil && s.Queued == 0 {
		return s.Name + " has no prompt queued."
	}
	return needsSession(m)
}

func needsLost(m *model) string {
	if b := m.hosts.board; len(b.lost)+len(b.cutOff) == 0 {
		return "There is nothing to restore."
	}
	return ""
}

func needsNoSuccessor(m *model) string {
	switch s := m.outline.selectedSession(); {
	case s == nil:
		return needsSession(m)
	case s.Service:
		return s.Name + " is a service, and has no work for a successor."
	case s.Successor != "":
		return s.Name + " has a successor already."
	case m.flows.handingOver[s.ID]:
		return s.Name + " is being replaced."
	default:
		return ""
	}
}
