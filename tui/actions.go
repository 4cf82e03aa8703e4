package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/config"
	"director/tui/internal/ui"
)

// The actions that the code speaks of by name.
const (
	nextRed     ui.ActionName = "next_red"
	openRow     ui.ActionName = "open"
	goBack      ui.ActionName = "back"
	newSession  ui.ActionName = "new"
	reply       ui.ActionName = "reply"
	stopRow     ui.ActionName = "stop"
	restart     ui.ActionName = "restart"
	restore     ui.ActionName = "restore"
	missionMenu ui.ActionName = "missions"
	showTasks   ui.ActionName = "tasks"
	workflows   ui.ActionName = "workflows"
	switchView  ui.ActionName = "map"
)

// footerOrder is the actions that the footer offers, for as far as it has room.
var footerOrder = []ui.ActionName{
	goBack, restore, openRow, restart, workflows, nextRed, newSession, reply, "diff", showTasks, "role", "mission", switchView, "filter", "explain", stopRow, ui.Quit, ui.Help,
}

func actionTable() []section {
	keys := func(names ...string) []string { return names }
	return []section{
		{"Sessions", []*action{
			{openRow, keys("enter"), "open", "Work in the session", needsOpenable, (*model).openSelected},
			{config.ComeBack, config.Keys{}.Back(), "back", "Come back from a session", nil, nil},
			{newSession, keys("n"), "new", "Start a session", nil, flow((*flows).newSession)},
			{"new_under", keys("N"), "new under", "Start a session under this one", needsLive, onSession((*flows).newSessionUnder)},
			{"role", keys("r"), "role", "Declare a role", needsSession, onSession((*flows).pickRole)},
			{"mission", keys("m"), "mission", "Attach to a mission, or detach", needsSession, onSession((*flows).pickMission)},
			{"supervisor", keys("s"), "supervisor", "Change the Supervisor", needsSession, onSession((*flows).pickSupervisor)},
			{"rename", keys("e"), "rename", "Rename the session or the mission", needsSessionOrMission, onRow((*flows).renameSession, (*flows).renameMission)},
			{stopRow, keys("x"), "stop", "Stop the session, or remove the row", needsSessionOrMission, onRow((*flows).stopOrRemove, (*flows).removeMission)},
			{restart, keys("R"), "restart", "Restart, and resume the conversation", needsSession, onSession((*flows).restart)},
			{restore, keys("ctrl+r"), "restore", "Restore all that a reboot took", needsLost, flow((*flows).offerRestore)},
		}},
		{"Talk", []*action{
			{reply, keys("p"), "reply", "Send a prompt, or answer a dialog", needsLive, onSession((*flows).reply)},
			{"interrupt", keys("I"), "interrupt", "Interrupt the turn", needsLive, onSession((*flows).interrupt)},
			{"unqueue", keys("U"), "unqueue", "Take back the queued prompts", needsQueued, onSession((*flows).unqueue)},
			{"snooze", keys("z"), "snooze", "Snooze until its next turn, or wake", needsLive, onSession((*flows).toggleSnooze)},
			{"snooze_for", keys("Z"), "snooze for", "Snooze for a time", needsLive, onSession((*flows).pickSnooze)},
			{"inbox", keys("b"), "inbox", "Look at the session's mail", needsSession, onSession((*flows).showInbox)},
		}},
		{"Look", []*action{
			{"explain", keys("i"), "why", "Explain the role and the colour", needsSession, do(func(m *model) { m.tooltip.togglePin() })},
			{ui.Fold, keys("space"), "fold", "Fold or unfold the mission", needsRow, do(func(m *model) { m.outline.toggleFold() })},
			{"filter", keys("/"), "filter", "Filter the sessions", nil, do((*model).openFilter)},
			{"order", keys("o"), "order", "Order by attention, or by mission", needsRail, do(func(m *model) { m.outline.setByAttention(!m.outline.ByAttention) })},
			{switchView, keys("v"), "map", "Switch between rail and map", nil, do((*model).toggleMap)},
			{"scroll_up", keys("K", "shift+up"), "scroll up", "Scroll the preview back", needsPreview, func(m *model) tea.Cmd { return m.preview.scrollBack(m.outline.selectedSession(), m.screen.Height()/2) }},
			{"scroll_down", keys("J", "shift+down"), "scroll down", "Scroll the preview forward", needsPreview, func(m *model) tea.Cmd { return m.preview.scrollBack(m.outline.selectedSession(), -m.screen.Height()/2) }},
			{goBack, keys("esc"), "back", "Close the tooltip, filter or stage", nil, (*model).goBack},
		}},
		{"Missions", []*action{
			{missionMenu, keys("M"), "missions", "Create, edit, complete or reopen", nil, flow((*flows).openMissionMenu)},
			{showTasks, keys("t"), "tasks", "Add, assign and tick off tasks", needsMission, func(m *model) tea.Cmd { return m.flows.openTasks(m.outline.selectedMission()) }},
		}},
		{"Review", []*action{
			{"diff", keys("d"), "diff", "Show the changes against the base", needsSession, onSession((*flows).showDiff)},
			{workflows, keys("w"), "workflow", "Run a workflow, review or land", nil, flow((*flows).openWorkflows)},
		}},
		{"Move", []*action{
			{ui.MoveDown, keys("j", "down"), "down", "Select the next row", nil, moving(1)},
			{ui.MoveUp, keys("k", "up"), "up", "Select the previous row", nil, moving(-1)},
			{ui.MoveTop, keys("g", "home"), "top", "Select the first row", nil, do(func(m *model) { m.outline.move(-len(m.outline.rows)) })},
			{ui.MoveBottom, keys("G", "end"), "bottom", "Select the last row", nil, do(func(m *model) { m.outline.move(len(m.outline.rows)) })},
			{ui.PageDown, keys("pgdown", "ctrl+d"), "page down", "Move half a screen down", nil, do(func(m *model) { m.outline.move(m.screen.Height() / 2) })},
			{ui.PageUp, keys("pgup", "ctrl+u"), "page up", "Move half a screen up", nil, do(func(m *model) { m.outline.move(-m.screen.Height() / 2) })},
			{ui.MoveLeft, keys("h", "left"), "left", "Previous mission, or card to the left", needsRow, do(func(m *model) { m.moveSideways(-1) })},
			{ui.MoveRight, keys("l", "right"), "right", "Next mission, or card to the right", needsRow, do(func(m *model) { m.moveSideways(1) })},
			{nextRed, keys("tab"), "next red", "Next red session, longest wait first", needsRed, do(func(m *model) { m.outline.showNextRed() })},
		}},
		{"Dashboard", []*action{
			{ui.Help, keys("?"), "help", "List the keys", nil, do((*model).openHelp)},
			{ui.Quit, keys("q", "ctrl+c"), "quit", "Quit; every session goes on", nil, func(*model) tea.Cmd { return tea.Quit }},
		}},
		{"In a dialog", []*action{
			{name: ui.Confirm, keys: keys("enter"), help: "Confirm"},
			{name: ui.Cancel, keys: keys("esc", "ctrl+c"), help: "Cancel"},
			{name: ui.NextChoice, keys: keys("down", "ctrl+n"), help: "The next choice"},
			{name: ui.PreviousChoice, keys: keys("up", "ctrl+p"), help: "The previous choice"},
			{name: ui.NextField, keys: keys("tab"), help: "Complete the folder, or next field"},
			{name: ui.PreviousField, keys: keys("shift+tab"), help: "The previous field"},
			{name: ui.NewLine, keys: keys("ctrl+j", "alt+enter"), help: "A new line in a prompt"},
		}},
	}
}

func do(change func(*model)) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		change(m)
		return nil
	}
}

func moving(by int) func(*model) tea.Cmd { return do(func(m *model) { m.outline.move(by) }) }

func onSession(run func(*flows, *session) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd { return run(m.flows, m.outline.selectedSession()) }
}

func onRow(session func(*flows, *session) tea.Cmd, mission func(*flows, *mission) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		if s := m.outline.selectedSession(); s != nil {
			return session(m.flows, s)
		}
		return mission(m.flows, m.outline.selectedMission())
	}
}

func flow(run func(*flows) tea.Cmd) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd { return run(m.flows) }
}

// footerLabel is empty for an action that would do nothing now.
func (m *model) footerLabel(a *action) string {
	s := m.outline.selectedSession()
	switch {
	case a.whyNot(m) != "":
		return ""
	case a.name == goBack:
		label, _ := m.backStep()
		return label
	case a.name == switchView && m.mapOpen():
		return "rail"
	case a.name == openRow && s == nil && m.outline.selectedMission() != nil:
		return "edit"
	case a.name == openRow && s == nil:
		return "fold"
	case a.name == stopRow && (s == nil || !s.live()):
		return "remove"
	case a.name == reply && s.State == fleet.Blocked:
		return "answer"
	case a.name == restart && s.live(), a.name == showTasks && s != nil,
		a.name == "diff" && s.FilesChanged == 0, a.name == workflows && (s == nil || s.run == nil):
		return ""
	case a.name == workflows && s.run.State == fleet.Approved:
		return "land"
	default:
		return a.label
	}
}
