package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/ui"
)

// handleKeys separates the keys that arrived in one read. A paste stays whole, and is never a command.
func (m *model) handleKeys(msg tea.KeyMsg) tea.Cmd {
	if m.stage.ignoresKeys() || m.typing.editing {
		return nil
	}
	m.noteInput()
	if m.startsWithEscape(msg) {
		msg.Alt = false
		return tea.Batch(m.press(tea.KeyMsg{Type: tea.KeyEscape}), m.press(msg))
	}
	if msg.Type != tea.KeyRunes || msg.Paste {
		return m.press(msg)
	}
	cmds := make([]tea.Cmd, len(msg.Runes))
	for i, r := range msg.Runes {
		cmds[i] = m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: msg.Alt})
	}
	return tea.Batch(cmds...)
}

// startsWithEscape reports whether to read Alt as an Escape before the key, since terminals send the
// two alike. In a field that would throw the text away, and leave the rest of it to the rail.
func (m *model) startsWithEscape(msg tea.KeyMsg) bool {
	_, bound := m.keymap.find(msg, onRail|inReader|inDiff)
	return msg.Alt && !bound && !m.Keys.Is(msg, ui.NewLine) && !m.dialogs.TakesText()
}

// handleBurst presses keys until one has opened a field, and pastes the rest there. A field
// takes time for each key in proportion to its text.
func (m *model) handleBurst(text []rune) tea.Cmd {
	var cmds []tea.Cmd
	for ; len(text) > 0 && !m.dialogs.TakesText(); text = text[1:] {
		cmds = append(cmds, m.handleKeys(tea.KeyMsg{Type: tea.KeyRunes, Runes: text[:1]}))
	}
	if len(text) > 0 {
		cmds = append(cmds, m.handleKeys(tea.KeyMsg{Type: tea.KeyRunes, Runes: text, Paste: true}))
	}
	return tea.Batch(cmds...)
}

func (m *model) press(msg tea.KeyMsg) tea.Cmd {
	if d, ok := m.dialogs.Top().(*digest); ok && d.yields(msg) {
		m.dialogs.Close(d)
	}
	if m.dialogs.Top() == nil {
		return m.guard.filter(msg, m.pressOnRail)
	}
	// In a paste that the terminal does not mark, each line ends with Enter.
	if d, ok := m.dialogs.Top().(replyEditor); ok && m.Keys.Is(msg, ui.Confirm) && d.Value() != "" {
		m.guard.raise("Only the first line was sent.", pasteGap)
	}
	return m.dialogs.Press(msg)
}

func (m *model) pressOnRail(msg tea.KeyMsg) tea.Cmd {
	a, found := m.keymap.find(msg, onRail)
	// A dialog may have opened while the guard held the key.
	if !found || m.dialogs.Top() != nil {
		return nil
	}
	return m.perform(a)
}

// perform runs an action, or says why it cannot.
func (m *model) perform(a *action) tea.Cmd {
	reason := a.refusal(m)
	if reason == "" && a.actsOnMarks(m) {
		return a.onMarks.run(m.flows, a.onMarks.batch(m.outline))
	} else if reason == "" {
		return a.run(m)
	}
	m.status.inform(reason)
	if a.leadsToTyping {
		m.guard.raise(reason, guardTime)
	}
	return nil
}
