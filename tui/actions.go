package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/config"
	"director/internal/text"
	"director/tui/internal/ui"
)

// The actions that other code refers to. Package ui names those that its widgets use.
const (
	nextRed     ui.ActionName = "next_red"
	openRow     ui.ActionName = "open"
	goBack      ui.ActionName = "back"
	newSession  ui.ActionName = "new"
	restart     ui.ActionName = "restart"
	restore     ui.ActionName = "restore"
	missionMenu ui.ActionName = "missions"
	workflows   ui.ActionName = "workflows"
	switchView  ui.ActionName = "map"
	showDigest  ui.ActionName = "digest"
	showUsage   ui.ActionName = "usage"
	setBudget   ui.ActionName = "budget"
	succeed     ui.ActionName = "succeed"

	findText       ui.ActionName = "find"
	nextMatch      ui.ActionName = "next_match"
	previousMatch  ui.ActionName = "previous_match"
	nextPrompt     ui.ActionName = "next_prompt"
	previousPrompt ui.ActionName = "previous_prompt"
	unfoldCall     ui.ActionName = "unfold"
	copyText       ui.ActionName = "copy"
	goToSession    ui.ActionName = "continue"
)

// footerOrder is the actions that the footer offers, the most pressing first. It shows the first few that fit the selected row.
var footerOrder = []ui.ActionName{
	goBack, restore, setBudget, succeed, openRow, restart, workflows, sendFeedback, showQueue, nextRed, "reply", "prompt", land, "diff", "tasks", switchView, newSession, "stop", "read", ui.Quit,
}

// firstDay is the actions that a newcomer needs. The help and the palette begin with them.
var firstDay = []ui.ActionName{newSession, openRow, config.ComeBack, nextRed, "reply", "diff", land, "stop", ui.Palette, ui.Quit}

// actionTable is every action. One that has no key is reached through the palette.
func actionTable() []section {
	return []section{
		{"Sessions", sessionActions()},
		{"Talk", talkActions()},
		{"Look", viewActions()},
		{"Conversations", conversationActions()},
		{"Missions", missionActions()},
		{"Review", reviewActions()},
		{"Move", moveActions()},
		{"Dashboard", dashboardActions()},
		{"In the reader", readerActions()},
		{"In the diff", diffActions()},
		{"In a dialog", dialogActions()},
	}
}

func sessionActions() []*action {
	return []*action{
		{
			name: openRow, keys: []string{"enter"}, help: "Work in the session", leadsToTyping: true,
			whyNot: needsOpenable, run: (*model).openSelected,
			labelNow: func(m *model) string {
				if m.outline.selectedSession() != nil {
					return "open"
				}
				if m.outline.selectedMission() != nil {
					return "edit"
				}
				return "fold"
			},
		},
		{name: config.ComeBack, keys: config.Keys{}.Back(), help: "Come back from a session"},
		{
			name: newSession, keys: []string{"n"}, help: "Start a session", label: "new",
			run: flow((*flows).newSession),
		},
		{
			name: "new_under", keys: []string{"N"}, help: "Start a session under this one", label: "new under", leadsToTyping: true,
			whyNot: needsLive, run: onSession((*flows).newSessionUnder),
		},
		{
			name: "role", keys: []string{"r"}, help: "Declare a role", label: "role",
			whyNot: needsSession, run: onSession((*flows).pickRole),
		},
		{
			name: "mission", keys: []string{"m"}, help: "Attach to a mission, or detach", label: "mission", leadsToTyping: true,
			whyNot: needsSession, run: onSession((*flows).pickMission), onMarks: attachMarked,
		},
		{
			name: "supervisor", keys: []string{"s"}, help: "Change the Supervisor", label: "supervisor", leadsToTyping: true,
			whyNot: needsSession, run: onSession((*flows).pickSupervisor),
		},
		{
			name: "rename", keys: []string{"e"}, help: "Rename the session or the mission", label: "rename", leadsToTyping: true,
			whyNot: needsSessionOrMission, run: onSessionOrMission((*flows).renameSession, (*flows).renameMission),
		},
		{
			name: "stop", keys: []string{"x"}, help: "Stop the session, or remove the row",
			whyNot: needsSessionOrMission, run: onSessionOrMission((*flows).stopOrRemove, (*flows).removeMission), onMarks: endMarked,
			labelNow: func(m *model) string {
				if s := m.outline.selectedSession(); s != nil && s.live() {
					return "stop"
				}
				return "remove"
			},
		},
		{
			name: restart, keys: []string{"R"}, help: "Restart, and resume the conversation",
			whyNot: needsSession, run: onSession((*flows).restart), onMarks: restartMarked,
			labelNow: func(m *model) string {
				if !m.outline.selectedSession().live() {
					return "restart"
				}
				return ""
			},
		},
		{name: trust, help: "Trust the repository's own settings", whyNot: needsFolder, run: flow((*flows).offerTrust)},
		{name: "prune", help: "Remove the sessions that have ended", whyNot: needsEnded, run: flow((*flows).offerPrune)},
		{
			name: markRow, keys: []string{"a"}, help: "Mark the row, to act on several", label: "mark",
			whyNot: needsMarkable, run: do(func(m *model) { m.outline.toggleMark(false) }),
		},
		{
			name: "mark_team", keys: []string{"A"}, help: "Mark the session with its team",
			whyNot: needsMarkable, run: do(func(m *model) { m.outline.toggleMark(true) }),
		},
		{
			name: restore, keys: []string{"ctrl+r"}, help: "Restore and continue after a reboot",
			whyNot: needsLost, run: flow((*flows).offerRestore),
			labelNow: func(m *model) string {
				if len(m.hosts.board.lost) > 0 {
					return "restore"
				}
				return ""
			},
		},
	}
}

func talkActions() []*action {
	return []*action{
		{
			name: "reply", keys: []string{"p"}, help: "Send a prompt, or answer a dialog", leadsToTyping: true,
			whyNot: needsLive, run: onSession((*flows).reply), onMarks: promptMarked,
			labelNow: func(m *model) string {
				s := m.outline.selectedSession()
				label := "reply"
				if s.blocker().State == fleet.Blocked {
					label = "answer"
				}
				if s.blocker() != s {
					label += " " + text.Clip(s.blocker().Name, 16)
				}
				return label
			},
		},
		{
			name: "prompt", keys: []string{"P"}, help: "Send a prompt to this very session", leadsToTyping: true,
			whyNot: needsLive, run: onSession((*flows).prompt), onMarks: promptMarked,
			labelNow: func(m *model) string {
				if s := m.outline.selectedSession(); s.blocker() != s {
					return "prompt"
				}
				return ""
			},
		},
		{
			name: "interrupt", keys: []string{"I"}, help: "Interrupt the turn", label: "interrupt",
			whyNot: needsLive, run: onSession((*flows).interrupt), onMarks: interruptMarked,
		},
		{
			name: "unqueue", keys: []string{"U"}, help: "Edit or take back queued prompts", label: "queued",
			whyNot: needsQueued, run: onSession((*flows).openPrompts),
		},
		{
			name: "snooze", keys: []string{"z"}, help: "Snooze until its next turn, or undo", label: "snooze",
			whyNot: needsLive, run: onSession((*flows).toggleSnooze), onMarks: snoozeMarked,
		},
		{
			name: "snooze_for", keys: []string{"Z"}, help: "Snooze for a time", label: "snooze for",
			whyNot: needsLive, run: onSession((*flows).pickSnooze), onMarks: snoozeMarkedFor,
		},
		{
			name: "inbox", keys: []string{"b"}, help: "Look at the session's mail", label: "inbox",
			whyNot: needsSession, run: onSession((*flows).showInbox),
		},
	}
}

func viewActions() []*action {
	return []*action{
		{
			name: "explain", keys: []string{"i"}, help: "Explain the role and the colour", label: "why",
			whyNot: needsSession, run: do(func(m *model) { m.tooltip.togglePin() }),
		},
		{
			name: showDigest, keys: []string{"D"}, help: "What happened since you left", label: "digest",
			run: do(func(m *model) { m.absence.show() }),
		},
		{
			name: showUsage, keys: []string{"u"}, help: "Show spending and allowances", label: "usage",
			run: flow((*flows).openUsage),
		},
		{
			name: ui.Fold, keys: []string{"space"}, help: "Fold or unfold the mission", label: "fold",
			whyNot: needsRow, run: do(func(m *model) { m.outline.toggleFold() }),
		},
		{
			name: "filter", keys: []string{"/"}, help: "Filter the sessions", label: "filter",
			run: flow((*flows).openFilter),
		},
		{
			name: "order", keys: []string{"o"}, help: "Group by mission, attention or repository", label: "order",
			whyNot: needsRail, run: do(func(m *model) { m.outline.nextGrouping() }),
		},
		{
			name: switchView, keys: []string{"v"}, help: "Switch between rail and map",
			run: do((*model).toggleMap),
			labelNow: func(m *model) string {
				if m.mapOpen() {
					return "rail"
				}
				return ""
			},
		},
		{
			name: "scroll_up", keys: []string{"K", "shift+up"}, help: "Scroll the preview back", label: "scroll up",
			whyNot: needsPreview, run: scrollPreview(1),
		},
		{
			name: "scroll_down", keys: []string{"J", "shift+down"}, help: "Scroll the preview forward", label: "scroll down",
			whyNot: needsPreview, run: scrollPreview(-1),
		},
		{
			name: goBack, keys: []string{"esc"}, help: "Clear the filter or marks, or close",
			run: (*model).goBack,
			labelNow: func(m *model) string {
				label, _ := m.backStep()
				return label
			},
		},
	}
}

func conversationActions() []*action {
	return []*action{
		{
			name: "read", keys: []string{"c"}, help: "Read the session's conversation", label: "read",
			whyNot: needsSession, run: onSession((*flows).read),
		},
		{
			name: "search", keys: []string{"S", "ctrl+f"}, help: "Search all conversations", label: "search",
			run: flow((*flows).openSearch),
		},
		{
			name: "fork", keys: []string{"f"}, help: "Fork the session and its conversation", label: "fork", leadsToTyping: true,
			whyNot: needsSession, run: onSession((*flows).fork),
		},
		{
			name: succeed, keys: []string{"H"}, help: "Replace with a fresh conversation", leadsToTyping: true,
			whyNot: needsNoSuccessor, run: onSession((*flows).offerSuccession),
			labelNow: func(m *model) string {
				switch s := m.outline.selectedSession(); {
				case s.needsAnotherAgent():
					return "other agent"
				case s.ContextNearlyFull:
					return "replace"
				default:
					return ""
				}
			},
		},
	}
}

func readerActions() []*action {
	return []*action{
		{name: findText, keys: []string{"/"}, help: "Find in the whole conversation", inReader: (*reader).openFindBar},
		{name: nextMatch, keys: []string{"n"}, help: "The next match", inReader: moveReader(func(r *reader) { r.goToMatch(1) })},
		{name: previousMatch, keys: []string{"N"}, help: "The previous match", inReader: moveReader(func(r *reader) { r.goToMatch(-1) })},
		{name: nextPrompt, keys: []string{"]", "l", "right"}, help: "The next prompt", inReader: moveReader(func(r *reader) { r.goToPrompt(1) })},
		{name: previousPrompt, keys: []string{"[", "h", "left"}, help: "The previous prompt", inReader: moveReader(func(r *reader) { r.goToPrompt(-1) })},
		{name: unfoldCall, keys: []string{"enter", "space"}, help: "Unfold or fold the tool call", inReader: moveReader((*reader).unfold)},
		{name: copyText, keys: []string{"y"}, help: "Copy the answer, prompt or output", inReader: (*reader).copySelected},
		{name: goToSession, keys: []string{"o"}, help: "Go to its session, or start one in it", inReader: (*reader).leaveForSession},
	}
}

func missionActions() []*action {
	return []*action{
		{
			name: missionMenu, keys: []string{"M"}, help: "Open the mission's menu", label: "missions",
			run: flow((*flows).openMissionMenu),
		},
		{
			name: "tasks", keys: []string{"t"}, help: "Add, assign and tick off tasks", leadsToTyping: true,
			whyNot: needsMission, run: onMission((*flows).openTasks),
			labelNow: func(m *model) string {
				if m.outline.selectedSession() == nil {
					return "tasks"
				}
				return ""
			},
		},
		{
			name: setBudget, keys: []string{"$"}, help: "Set the mission's budget", leadsToTyping: true,
			whyNot: needsMission, run: onMission((*flows).editBudget),
			labelNow: func(m *model) string {
				if m.outline.selectedMission().BudgetSpent {
					return "raise budget"
				}
				return ""
			},
		},
		{
			name: "decide", keys: []string{"!"}, help: "Record a decision", label: "decide", leadsToTyping: true,
			whyNot: needsMission, run: onMission((*flows).recordDecision),
		},
		{name: "new_mission", help: "Create a mission", run: flow((*flows).newMission)},
		{name: "timeline", help: "Show the mission's timeline", whyNot: needsMission, run: onMission((*flows).showTimeline)},
		{name: "complete_mission", help: "Complete the mission; sessions go on", whyNot: needsActiveMission, run: onMission((*flows).completeMission)},
		{name: "finish_mission", help: "Finish the mission: stop and tidy", whyNot: needsMission, run: onMission((*flows).offerFinish)},
		{name: "reopen_mission", help: "Reopen a mission", whyNot: needsClosedMission, run: flow((*flows).pickReopen)},
	}
}

func moveActions() []*action {
	return []*action{
		{
			name: ui.MoveDown, keys: []string{"j", "down"}, help: "Select the next row", label: "down",
			run:      do(func(m *model) { m.outline.move(1) }),
			inReader: moveReader(func(r *reader) { r.view.step(1) }),
			inDiff:   moveDiff(func(d *diffPage) { d.view.step(1) }),
		},
		{
			name: ui.MoveUp, keys: []string{"k", "up"}, help: "Select the previous row", label: "up",
			run:      do(func(m *model) { m.outline.move(-1) }),
			inReader: moveReader(func(r *reader) { r.view.step(-1) }),
			inDiff:   moveDiff(func(d *diffPage) { d.view.step(-1) }),
		},
		{
			name: ui.MoveTop, keys: []string{"g", "home"}, help: "Select the first row", label: "top",
			run:      do(func(m *model) { m.outline.move(-len(m.outline.rows)) }),
			inReader: moveReader(func(r *reader) { r.goToTop() }),
			inDiff:   moveDiff(func(d *diffPage) { d.view.scrollBy(-len(d.view.rows)) }),
		},
		{
			name: ui.MoveBottom, keys: []string{"G", "end"}, help: "Select the last row", label: "bottom",
			run:      do(func(m *model) { m.outline.move(len(m.outline.rows)) }),
			inReader: moveReader(func(r *reader) { r.goToEnd() }),
			inDiff:   moveDiff(func(d *diffPage) { d.view.cursor = len(d.view.rows) - 1 }),
		},
		{
			name: ui.PageDown, keys: []string{"pgdown", "ctrl+d"}, help: "Move half a screen down", label: "page down",
			run:      do(func(m *model) { m.outline.move(m.screen.Height() / 2) }),
			inReader: moveReader(func(r *reader) { r.view.scrollBy(max(r.view.height/2, 1)) }),
			inDiff:   moveDiff(func(d *diffPage) { d.view.scrollBy(max(d.view.height/2, 1)) }),
		},
		{
			name: ui.PageUp, keys: []string{"pgup", "ctrl+u"}, help: "Move half a screen up", label: "page up",
			run:      do(func(m *model) { m.outline.move(-m.screen.Height() / 2) }),
			inReader: moveReader(func(r *reader) { r.view.scrollBy(-max(r.view.height/2, 1)) }),
			inDiff:   moveDiff(func(d *diffPage) { d.view.scrollBy(-max(d.view.height/2, 1)) }),
		},
		{
			name: ui.MoveLeft, keys: []string{"h", "left"}, help: "Previous mission, or card to the left", label: "left",
			whyNot: needsRow, run: do(func(m *model) { m.moveSideways(-1) }),
		},
		{
			name: ui.MoveRight, keys: []string{"l", "right"}, help: "Next mission, or card to the right", label: "right",
			whyNot: needsRow, run: do(func(m *model) { m.moveSideways(1) }),
		},
		{
			name: nextRed, keys: []string{"tab"}, help: "Next session that waits for you",
			whyNot: needsWaiting, run: do(func(m *model) { m.outline.showNextWaiting() }),
			labelNow: func(m *model) string {
				if m.hosts.board.tally.NeedsYou > 0 {
					return "next red"
				}
				return "next"
			},
		},
	}
}

func dashboardActions() []*action {
	return []*action{
		{
			name: ui.Palette, keys: []string{":"}, help: "Find any action, session or mission",
			run: (*model).openPalette,
			inReader: func(r *reader) tea.Cmd {
				return r.openPaletteFor(inReader, func(a *action) tea.Cmd { return a.inReader(r) })
			},
			inDiff: func(d *diffPage) tea.Cmd {
				return d.openPaletteFor(inDiff, func(a *action) tea.Cmd { return a.inDiff(d) })
			},
		},
		{
			name: ui.Help, keys: []string{"?"}, help: "List the keys", label: "help",
			run:      flow((*flows).showHelp),
			inReader: func(r *reader) tea.Cmd { return r.showHelpFor(inReader) },
			inDiff:   func(d *diffPage) tea.Cmd { return d.showHelpFor(inDiff) },
		},
		{
			name: ui.Quit, keys: []string{"q", "ctrl+c"}, help: "Quit; every session goes on", label: "quit",
			run:      func(*model) tea.Cmd { return tea.Quit },
			inReader: moveReader(func(r *reader) { r.dialogs.Close(r) }),
			inDiff:   moveDiff(func(d *diffPage) { d.dialogs.Close(d) }),
		},
	}
}

func dialogActions() []*action {
	return []*action{
		{name: ui.Confirm, keys: []string{"enter"}, help: "Confirm"},
		{name: ui.Cancel, keys: []string{"esc", "ctrl+c"}, help: "Cancel"},
		{name: ui.NextChoice, keys: []string{"down", "ctrl+n"}, help: "The next choice"},
		{name: ui.PreviousChoice, keys: []string{"up", "ctrl+p"}, help: "The previous choice, or an earlier text"},
		{name: ui.NextField, keys: []string{"tab"}, help: "Complete the folder, or next field"},
		{name: ui.PreviousField, keys: []string{"shift+tab"}, help: "The previous field"},
		{name: renameTask, keys: []string{"ctrl+r"}, help: "Rename the task"},
		{name: taskUp, keys: []string{"shift+up", "alt+k"}, help: "Move the task up"},
		{name: taskDown, keys: []string{"shift+down", "alt+j"}, help: "Move the task down"},
		{name: ui.NewLine, keys: []string{"ctrl+j", "alt+enter"}, help: "A new line in a prompt"},
		{name: ui.EditText, keys: []string{"ctrl+g"}, help: "Write the text in your own editor"},
	}
}
