package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/ui"
)

// handleKeys separates the keys that arrived in one read. A paste stays whole, and is never a command.
func (m *model) handleKeys(msg tea.KeyMsg) tea.Cmd {
	if m.stage.ignoresKeys() {
		return nil
	}
	m.noteInput()
	if _, bound := m.keymap.find(msg, onRail); msg.Alt && !bound && !m.Keys.Is(msg, ui.NewLine) && !ui.EditsWords(msg) {
		// Escape and the key after it came in one read.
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

func (m *model) press(msg tea.KeyMsg) tea.Cmd {
	if m.dialogs.Top() != nil {
		return m.dialogs.Press(msg)
	}
	a, found := m.keymap.find(msg, onRail)
	if !found {
		return nil
	}
	return m.perform(a)
}

// perform runs an action, or says why it cannot.
func (m *model) perform(a *action) tea.Cmd {
	if reason := a.refusal(m); reason != "" {
		m.status.inform(reason)
		return nil
	}
	return a.run(m)
}
