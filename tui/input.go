package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textarea"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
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
	// pastes is each large paste, after the token that stands for it. The text area would be slow
	// with them, drop their tabs and cut them short.
	pastes []string
}

const largePaste = 1000

func (k *kit) newTextInput(value, placeholder string) *textInput {
	in := &textInput{Model: textarea.New(), keys: k.keys}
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
		pasted := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(msg.Runes))
		if len(pasted) > largePaste || strings.Contains(pasted, "\t") {
			token := fmt.Sprintf("[paste %d: %s]", len(in.pastes)/2+1, plural(strings.Count(strings.TrimSpace(pasted), "\n")+1, "line"))
			in.pastes, pasted = append(in.pastes, token, pasted), token
		}
		msg.Runes = []rune(pasted)
	}
	in.Focus()
	in.Model, _ = in.Update(msg)
}

func (in *textInput) Value() string {
	return strings.NewReplacer(in.pastes...).Replace(in.Model.Value())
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
