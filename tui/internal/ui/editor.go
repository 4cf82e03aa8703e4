package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

const maxEditorNoteLines = 8

// input is a LineInput or a TextInput.
type input interface {
	Value() string
	Press(tea.KeyMsg)
	Layout(area grid.Grid, focused bool)
	Draw()
}

// Editor is a dialog that asks for one piece of text.
type Editor struct {
	// Note is shown above the text.
	Note Span
	// Verb says in the footer what the confirm key does.
	Verb string

	theme *Theme
	keys  Keys
	title string
	input input
	rows  int
	save  func(string) tea.Cmd

	// Layout sets these.
	panel     panel
	noteLines []Line
}

// NewLineEditor returns an editor for one line.
func (w Widgets) NewLineEditor(title, value string, save func(string) tea.Cmd) *Editor {
	return &Editor{Verb: "save", theme: w.Theme, keys: w.Keys, title: title, input: w.NewLineInput(value, ""), rows: 1, save: save}
}

// NewTextEditor returns an editor for any number of lines.
func (w Widgets) NewTextEditor(title, value string, save func(string) tea.Cmd) *Editor {
	return &Editor{Verb: "save", theme: w.Theme, keys: w.Keys, title: title, input: w.NewTextInput(value, ""), rows: 5, save: save}
}

// NewReplyEditor returns an empty editor for any number of lines, which shows a placeholder.
func (w Widgets) NewReplyEditor(title, placeholder string, send func(string) tea.Cmd) *Editor {
	return &Editor{Verb: "send", theme: w.Theme, keys: w.Keys, title: title, input: w.NewTextInput("", placeholder), rows: 5, save: send}
}

// Value returns the text.
func (e *Editor) Value() string { return e.input.Value() }

func (e *Editor) restoreText() bool { return true }

// TakesText implements TextTaker.
func (e *Editor) TakesText() bool { return true }

// Press implements Dialog.
func (e *Editor) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if e.keys.Is(msg, Confirm) {
		return e.save(e.Value()), true
	}
	e.input.Press(msg)
	return nil, false
}

// Layout implements Dialog.
func (e *Editor) Layout(area grid.Grid) {
	e.noteLines = Excerpt(e.Note, panelTextWidth(area, dialogWidth), min(area.Height()-2-e.rows-1, maxEditorNoteLines))
	if len(e.noteLines) > 0 {
		e.noteLines = append(e.noteLines, nil)
	}
	e.panel = placePanel(area, dialogWidth, len(e.noteLines)+e.rows)
	e.input.Layout(e.panel.inside.Inset(1, 0).Below(len(e.noteLines)), true)
}

// Draw implements Dialog.
func (e *Editor) Draw() {
	e.panel.draw(e.theme, e.title)
	WriteLines(e.panel.inside.Inset(1, 0), e.noteLines)
	e.input.Draw()
}

// Hints implements Dialog.
func (e *Editor) Hints() []Hint {
	hints := []Hint{e.keys.Hint(Confirm, e.Verb)}
	if e.rows > 1 {
		hints = append(hints, e.keys.Hint(NewLine, "new line"))
	}
	return append(hints, e.keys.Hint(Cancel, "cancel"))
}
