package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

const maxEditorNoteLines = 12

// input is a LineInput or a TextInput.
type input interface {
	Value() string
	Press(tea.KeyMsg)
	Layout(area grid.Grid, focused bool)
	Draw()
}

// Editor is a dialog that asks for one piece of text.
type Editor struct {
	// Note is shown above the text, and scrolls if it is long.
	Note Span
	// Verb says in the footer what the confirm key does.
	Verb string
	// Topic names the draft of a text of several lines. It starts as the title. While it is empty, nothing is kept.
	Topic string

	theme *Theme
	keys  Keys
	title string
	input input
	// text is the input, unless that is for one line.
	text *TextInput
	rows int
	save func(string) tea.Cmd

	// Layout sets these.
	panel panel
	notes notes
}

// NewLineEditor returns an editor for one short line, such as a name.
func (w Widgets) NewLineEditor(title, value string, save func(string) tea.Cmd) *Editor {
	return &Editor{Verb: "save", theme: w.Theme, keys: w.Keys, title: title, input: w.NewLineInput(value, ""), rows: 1, save: save}
}

// NewTextEditor returns an editor for any number of lines.
func (w Widgets) NewTextEditor(title, value string, save func(string) tea.Cmd) *Editor {
	return w.newTextEditor(title, "save", w.NewTextInput(value, ""), save)
}

// NewReplyEditor returns an empty editor for any number of lines, which shows a placeholder.
func (w Widgets) NewReplyEditor(title, placeholder string, send func(string) tea.Cmd) *Editor {
	return w.newTextEditor(title, "send", w.NewTextInput("", placeholder), send)
}

func (w Widgets) newTextEditor(title, verb string, in *TextInput, save func(string) tea.Cmd) *Editor {
	return &Editor{Verb: verb, Topic: title, theme: w.Theme, keys: w.Keys, title: title, input: in, text: in, rows: 5, save: save}
}

// Value returns the text.
func (e *Editor) Value() string { return e.input.Value() }

// Quote sets a note of which the end is shown first.
func (e *Editor) Quote(note Span) { e.Note, e.notes.fromEnd = note, true }

// Recall shows the newest text of the history, as its key would.
func (e *Editor) Recall() {
	e.text.keepAs(e.Topic)
	e.text.recallOlder()
}

func (e *Editor) restoreText() bool {
	if e.text != nil {
		e.text.saveDraft()
	}
	return true
}

// TakesText implements TextTaker.
func (e *Editor) TakesText() bool { return true }

// Press implements Dialog.
func (e *Editor) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if e.text != nil {
		e.text.keepAs(e.Topic)
	}
	switch {
	case e.keys.Is(msg, Confirm):
		if e.text != nil {
			e.text.noteSent()
		}
		return e.save(e.Value()), true
	case e.notes.press(msg):
	case e.text != nil:
		return e.text.pressKept(msg), false
	default:
		e.input.Press(msg)
	}
	return nil, false
}

var _ mouseHandler = (*Editor)(nil)

func (e *Editor) handleMouse(mouse Mouse) (tea.Cmd, bool) {
	e.notes.scrollBy(mouse.Wheel * WheelLines)
	return nil, false
}

// Layout implements Dialog. On a low screen the field gives up rows to the note.
func (e *Editor) Layout(area grid.Grid) {
	const minFieldRows = 2
	if e.text != nil {
		e.text.keepAs(e.Topic)
	}
	room := area.Height() - 2
	noteRows := min(max(room-e.rows, min(room-minFieldRows, room/2)), maxEditorNoteLines)
	noteRows = e.notes.fit([]Span{e.Note}, panelTextWidth(area, dialogWidth), noteRows, noteRows)
	e.panel = placePanel(area, dialogWidth, noteRows+e.rows)
	e.input.Layout(e.panel.inside.Inset(1, 0).Below(noteRows), true)
}

// Draw implements Dialog.
func (e *Editor) Draw() {
	e.panel.draw(e.theme, e.title)
	e.notes.draw(e.theme, e.panel.inside.Inset(1, 0))
	e.input.Draw()
	if e.text != nil && e.text.origin() != "" {
		WriteRight(e.panel.box.Below(e.panel.box.Height()-1).Inset(2, 0), e.theme.Muted.Span(" "+e.text.origin()+" "))
	}
}

// Hints implements Dialog.
func (e *Editor) Hints() []Hint {
	hints := []Hint{e.keys.Hint(Confirm, e.Verb)}
	if e.text == nil {
		return append(hints, e.keys.Hint(Cancel, "cancel"))
	}
	return append(append(hints, e.text.hints()...), e.text.cancelHint())
}
