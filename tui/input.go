package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textarea"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/grid"
)

// lineInput is one line of text. Its cursor does not blink, so that it needs no timer.
type lineInput struct{ textinput.Model }

func (k *kit) newLineInput(value, placeholder string) *lineInput {
	in := &lineInput{textinput.New()}
	in.Prompt, in.Placeholder, in.PlaceholderStyle = "", placeholder, k.Faint.lipgloss()
	in.KeyMap.Paste.SetEnabled(false) // The terminal pastes, over SSH too.
	in.Cursor.SetMode(cursor.CursorStatic)
	in.SetValue(value)
	return in
}

func (in *lineInput) press(msg tea.KeyMsg) {
	in.Focus()
	in.Model, _ = in.Update(msg)
}

func (in *lineInput) set(value string) {
	in.SetValue(value)
	in.CursorEnd()
}

func (in *lineInput) draw(g grid.Grid, focused bool) {
	if width := max(g.Width()-1, 1); in.Width != width {
		// It only scrolls when its cursor moves.
		position := in.Position()
		in.Width = width
		in.CursorStart()
		in.CursorEnd()
		in.SetCursor(position)
	}
	if in.Blur(); focused {
		in.Focus()
	}
	g.Put(0, 0, grid.Style{}, in.View())
}

// textInput is any number of lines.
type textInput struct {
	textarea.Model
	keys keymap
}

func (k *kit) newTextInput(value, placeholder string) *textInput {
	in := &textInput{textarea.New(), k.keys}
	in.Prompt, in.Placeholder, in.ShowLineNumbers, in.MaxHeight = "", placeholder, false, 0
	in.FocusedStyle = textarea.Style{Placeholder: k.Faint.lipgloss()}
	in.BlurredStyle = in.FocusedStyle
	in.KeyMap.Paste.SetEnabled(false)
	in.Cursor.SetMode(cursor.CursorStatic)
	in.SetValue(value)
	return in
}

func (in *textInput) press(msg tea.KeyMsg) {
	switch {
	case in.keys.is(msg, newLine):
		msg = tea.KeyMsg{Type: tea.KeyEnter}
	case msg.Paste:
		msg.Runes = []rune(strings.ReplaceAll(string(msg.Runes), "\r\n", "\n"))
	}
	in.Focus()
	in.Model, _ = in.Update(msg)
}

func (in *textInput) draw(g grid.Grid, focused bool) {
	in.SetWidth(max(g.Width(), 2))
	in.SetHeight(max(g.Height(), 1))
	// It only scrolls to its cursor in an update, and only within what it has drawn.
	in.Focus()
	in.View()
	in.Model, _ = in.Update(nil)
	if !focused {
		in.Blur()
	}
	for y, row := range strings.Split(in.View(), "\n") {
		g.Put(0, y, grid.Style{}, row)
	}
}

// editsWords reports whether a key with Alt means something in a line of text.
func editsWords(msg tea.KeyMsg) bool {
	keys := textinput.DefaultKeyMap
	return slices.ContainsFunc(
		[]key.Binding{keys.WordForward, keys.WordBackward, keys.DeleteWordForward, keys.DeleteWordBackward},
		func(binding key.Binding) bool { return key.Matches(msg, binding) })
}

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
