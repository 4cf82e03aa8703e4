package ui

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

// LineInput is one line of text. Its cursor does not blink, so that it needs no timer.
type LineInput struct {
	model  textinput.Model
	keys   Keys
	pastes pastes
	area   grid.Grid
}

// NewLineInput returns an input that shows the placeholder while it is empty.
func (w Widgets) NewLineInput(value, placeholder string) *LineInput {
	m := textinput.New()
	m.Prompt, m.Placeholder, m.PlaceholderStyle = "", placeholder, w.Faint.lipgloss()
	m.KeyMap.Paste.SetEnabled(false) // The terminal does the pasting, which also works over SSH.
	m.Cursor.SetMode(cursor.CursorStatic)
	m.SetValue(value)
	return &LineInput{model: m, keys: w.Keys}
}

// Value returns the text.
func (in *LineInput) Value() string {
	return strings.ReplaceAll(in.pastes.expand(in.model.Value()), "\n", " ")
}

func (in *LineInput) setValue(value string) {
	in.model.SetValue(in.shorten(value))
	in.model.CursorEnd()
}

func (in *LineInput) shorten(text string) string {
	if len(text) > largePaste {
		return in.pastes.tokenFor(text)
	}
	return text
}

// Press edits the text.
func (in *LineInput) Press(msg tea.KeyMsg) {
	onLastCharacter := in.model.Position() == utf8.RuneCountInString(in.model.Value())-1
	switch {
	case msg.Paste:
		msg.Runes = []rune(in.shorten(lineEnds.Replace(string(msg.Runes))))
	case msg.Alt && !editsWords(msg):
		return
	case onLastCharacter && key.Matches(msg, in.model.KeyMap.DeleteWordForward):
		// Bubbles 1.0.0 panics when it deletes a word from here.
		msg = tea.KeyMsg{Type: tea.KeyDelete}
	}
	in.model.Focus()
	in.model, _ = in.model.Update(msg)
}

// Layout places the input. It shows a cursor only while it is focused.
func (in *LineInput) Layout(area grid.Grid, focused bool) {
	in.area = area
	if width := max(area.Width()-1, 1); in.model.Width != width {
		// Bubbles' input scrolls only when its cursor moves.
		position := in.model.Position()
		in.model.Width = width
		in.model.CursorStart()
		in.model.CursorEnd()
		in.model.SetCursor(position)
	}
	if focused {
		in.model.Focus()
	} else {
		in.model.Blur()
	}
}

// Draw draws the input where Layout placed it.
func (in *LineInput) Draw() { in.area.Put(0, 0, grid.Style{}, in.model.View()) }

func (in *LineInput) height(bool) int { return 1 }

func (in *LineInput) pressInForm(msg tea.KeyMsg) (tea.Cmd, bool) {
	if in.keys.leavesField(msg) {
		return nil, false
	}
	in.Press(msg)
	return nil, true
}

// editsWords reports whether a key moves over a word or deletes one. Bubbles would type the letter of any other key with Alt.
func editsWords(msg tea.KeyMsg) bool {
	keys := textinput.DefaultKeyMap
	return key.Matches(msg, keys.WordForward, keys.WordBackward, keys.DeleteWordForward, keys.DeleteWordBackward)
}
