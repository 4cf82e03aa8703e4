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

// TextInput is any number of lines of text. In an Editor or a Form it keeps a draft (draft.go).
type TextInput struct {
	model  textarea.Model
	keys   Keys
	pastes pastes

	memory Memory
	edit   func(text string, done func(edited string)) tea.Cmd
	// topic names the draft, and initial is the text that needs none.
	topic, initial string
	// restored means that the text is an earlier draft, and has had no key yet.
	restored bool
	recall   recall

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
	in := &TextInput{model: m, keys: w.Keys, memory: w.Memory, edit: w.Edit}
	in.setValue(value)
	in.initial = in.Value()
	return in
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

func (in *TextInput) atTop() bool { return in.model.Line() == 0 && in.model.LineInfo().RowOffset == 0 }

func (in *TextInput) atBottom() bool {
	place := in.model.LineInfo()
	return in.model.Line() == in.model.LineCount()-1 && place.RowOffset >= place.Height-1
}

// pressInForm lets the arrows leave a text at its ends. Only an empty field begins to recall.
func (in *TextInput) pressInForm(msg tea.KeyMsg) (tea.Cmd, bool) {
	switch recalling := in.recall.at > 0; {
	case in.keys.Is(msg, NextField, PreviousField), !recalling && in.atBottom() && in.keys.Is(msg, NextChoice):
		return nil, false
	case !recalling && in.atTop() && in.keys.Is(msg, PreviousChoice):
		return nil, in.Value() == "" && in.recallOlder()
	}
	return in.pressKept(msg), true
}
