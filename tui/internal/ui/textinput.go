package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textarea"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

// TextInput is any number of lines of text.
type TextInput struct {
	model  textarea.Model
	keys   Keys
	pastes pastes

	// Layout sets these.
	area grid.Grid
	rows []string
}

// NewTextInput returns an input that shows the placeholder while it is empty.
func (w Widgets) NewTextInput(value, placeholder string) *TextInput {
	m := textarea.New()
	m.Prompt, m.Placeholder, m.ShowLineNumbers, m.MaxHeight = "", placeholder, false, 0
	m.FocusedStyle = textarea.Style{Placeholder: w.Faint.lipgloss()}
	m.BlurredStyle = m.FocusedStyle
	m.KeyMap.Paste.SetEnabled(false)
	m.KeyMap.WordForward, m.KeyMap.WordBackward = textinput.DefaultKeyMap.WordForward, textinput.DefaultKeyMap.WordBackward
	m.Cursor.SetMode(cursor.CursorStatic)
	m.SetValue(lineEnds.Replace(value))
	return &TextInput{model: m, keys: w.Keys}
}

// Value returns the text, with each paste in place of its token.
func (in *TextInput) Value() string { return in.pastes.expand(in.model.Value()) }

// Press edits the text.
func (in *TextInput) Press(msg tea.KeyMsg) {
	switch {
	case in.keys.Is(msg, NewLine):
		msg = tea.KeyMsg{Type: tea.KeyEnter}
	case msg.Paste:
		pasted := lineEnds.Replace(string(msg.Runes))
		if len(pasted) > largePaste || strings.Contains(pasted, "\t") {
			pasted = in.pastes.tokenFor(pasted)
		}
		msg.Runes = []rune(pasted)
	case key.Matches(msg, in.model.KeyMap.WordBackward) && strings.TrimSpace(in.beforeCursor()) == "":
		// Bubbles 1.0.0 would look for a word for ever.
		msg = tea.KeyMsg{Type: tea.KeyCtrlHome}
	case msg.Alt && !editsWords(msg):
		return
	}
	in.model.Focus()
	in.model, _ = in.model.Update(msg)
}

func (in *TextInput) beforeCursor() string {
	lines, row, place := strings.Split(in.model.Value(), "\n"), in.model.Line(), in.model.LineInfo()
	line := []rune(lines[row])
	return strings.Join(lines[:row], "") + string(line[:Clamp(place.StartColumn+place.ColumnOffset, 0, len(line))])
}

// Layout places the input, and scrolls it to its cursor. It shows that only while it is focused.
func (in *TextInput) Layout(area grid.Grid, focused bool) {
	in.model.SetWidth(max(area.Width(), 2))
	in.model.SetHeight(max(area.Height(), 1))
	// The text area scrolls only in Update, and only within the content that its last View stored.
	in.model.Focus()
	in.model.View()
	in.model, _ = in.model.Update(nil)
	if !focused {
		in.model.Blur()
	}
	// Because View stores content, Draw must not call it.
	in.area, in.rows = area, strings.Split(in.model.View(), "\n")
}

// Draw draws the input where Layout placed it.
func (in *TextInput) Draw() {
	for y, row := range in.rows {
		in.area.Put(0, y, grid.Style{}, row)
	}
}

func (in *TextInput) height(bool) int { return 4 }

func (in *TextInput) pressInForm(msg tea.KeyMsg) (tea.Cmd, bool) {
	atTop := in.model.Line() == 0 && in.model.LineInfo().RowOffset == 0
	if in.keys.Is(msg, NextField, PreviousField) || atTop && in.keys.Is(msg, PreviousChoice) {
		return nil, false
	}
	in.Press(msg)
	return nil, true
}
