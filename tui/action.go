package tui

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/config"
	"director/tui/internal/ui"
)

// action is one thing that a key does. The keys, the footer, the help and the docs all come from these.
type action struct {
	name ui.ActionName
	// keys is the default keys. The keymap has those that are in use.
	keys []string
	// help is for the list of keys, and label for the footer.
	help, label string
	// labelNow, if set, takes the place of label. It returns "" to keep the action out of the footer.
	labelNow func(*model) string
	// whyNot, if set, says why the action cannot be taken now. labelNow and run are called only if it returns "".
	whyNot func(*model) string
	// leadsToTyping means that the person may type on without looking whether the action was taken.
	leadsToTyping bool
	// onMarks, if set, takes the place of whyNot, the label and run while any session is marked.
	onMarks *batchAction
	// run is what it does on the rail, and inReader and inDiff what it does there. All are nil for the keys that
	// tmux or a dialog reads for itself.
	run      handler
	inReader func(*reader) tea.Cmd
	inDiff   func(*diffPage) tea.Cmd
}

// scope is a set of the places where a key works. Each place may use a key once.
type scope int

const (
	onRail scope = 1 << iota
	inDialog
	inSession
	inReader
	inDiff
)

func (a *action) scope() (where scope) {
	if a.name == config.ComeBack {
		return inSession
	}
	if a.run != nil {
		where |= onRail
	}
	if a.inReader != nil {
		where |= inReader
	}
	if a.inDiff != nil {
		where |= inDiff
	}
	return cmp.Or(where, inDialog)
}

// refusal says why the action cannot be taken now. It is empty if it can.
func (a *action) refusal(m *model) string {
	switch onMarks := a.actsOnMarks(m); {
	case onMarks && len(a.onMarks.batch(m.outline).sessions) == 0:
		return a.onMarks.whyNone
	case onMarks, a.whyNot == nil:
		return ""
	default:
		return a.whyNot(m)
	}
}

func (a *action) actsOnMarks(m *model) bool { return a.onMarks != nil && len(m.outline.marked()) > 0 }

// footerLabel is empty if the footer should not offer the action now.
func (a *action) footerLabel(m *model) string {
	switch {
	case a.refusal(m) != "":
		return ""
	case a.actsOnMarks(m):
		return a.onMarks.footerLabel(m.outline)
	case a.labelNow != nil:
		return a.labelNow(m)
	default:
		return a.label
	}
}

// handler carries out an action. The functions below make handlers.
type handler func(*model) tea.Cmd

// do is for a change that needs no command.
func do(change func(*model)) handler {
	return func(m *model) tea.Cmd {
		change(m)
		return nil
	}
}

// moveReader is do for the reader.
func moveReader(change func(*reader)) func(*reader) tea.Cmd {
	return func(r *reader) tea.Cmd {
		change(r)
		return nil
	}
}

// moveDiff is do for the diff.
func moveDiff(change func(*diffPage)) func(*diffPage) tea.Cmd {
	return func(d *diffPage) tea.Cmd {
		change(d)
		return nil
	}
}

func flow(run func(*flows) tea.Cmd) handler {
	return func(m *model) tea.Cmd { return run(m.flows) }
}

func onSession(run func(*flows, *session) tea.Cmd) handler {
	return func(m *model) tea.Cmd { return run(m.flows, m.outline.selectedSession()) }
}

func onMission(run func(*flows, *mission) tea.Cmd) handler {
	return func(m *model) tea.Cmd { return run(m.flows, m.outline.selectedMission()) }
}

func onSessionOrMission(forSession func(*flows, *session) tea.Cmd, forMission func(*flows, *mission) tea.Cmd) handler {
	return func(m *model) tea.Cmd {
		if s := m.outline.selectedSession(); s != nil {
			return forSession(m.flows, s)
		}
		return forMission(m.flows, m.outline.selectedMission())
	}
}

// scrollPreview goes half a screen back (1) or forward (-1).
func scrollPreview(direction int) handler {
	return func(m *model) tea.Cmd {
		return m.preview.scrollBack(m.outline.selectedSession(), direction*m.screen.Height()/2)
	}
}
