package tui

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

// input is either kind.
type input interface {
	Value() string
	press(tea.KeyMsg)
	draw(g grid.Grid, focused bool)
}

// editor asks for one piece of text.
type editor struct {
	*kit
	title string
	// note is shown above the text.
	note  span
	input input
	rows  int
	verb  string
	save  func(string) tea.Cmd
	reply bool
}

func (k *kit) lineEditor(title, value string, save func(string) tea.Cmd) *editor {
	return &editor{kit: k, title: title, input: k.newLineInput(value, ""), rows: 1, verb: "save", save: save}
}

func (k *kit) textEditor(title, value string, save func(string) tea.Cmd) *editor {
	return &editor{kit: k, title: title, input: k.newTextInput(value, ""), rows: 5, verb: "save", save: save}
}

func (e *editor) revive() bool { return true }

func (e *editor) replies() bool { return e.reply }

func (e *editor) press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if e.keys.is(msg, confirm) {
		return e.save(e.input.Value()), true
	}
	e.input.press(msg)
	return nil, false
}

func (e *editor) draw(area grid.Grid) {
	note := excerpt(e.note, innerWidth(area, dialogWidth), min(area.Height()-2-e.rows-1, 8))
	if len(note) > 0 {
		note = append(note, nil)
	}
	e.input.draw(writeLines(e.panel(area, e.title, dialogWidth, len(note)+e.rows).Inset(1, 0), note), true)
}

func (e *editor) hints() []key.Binding {
	hints := []key.Binding{e.keys.hint(confirm, e.verb)}
	if e.rows > 1 {
		hints = append(hints, e.keys.hint(newLine, "new line"))
	}
	return append(hints, e.keys.hint(cancel, "cancel"))
}
