package tui

import (
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// copyText asks the person's terminal to set its clipboard (OSC 52), which works over SSH too.
func (s *sessionStage) copyText(words string) tea.Cmd {
	return func() tea.Msg {
		sequence := ansi.SetSystemClipboard(words)
		s.terminal.Say(sequence)
		if s.framed {
			return nil
		}
		// The person's own tmux would pass it on only with an option set.
		viewers, _ := s.pane.Viewers()
		for _, viewer := range viewers {
			if viewer.Looking {
				writeToTTY(viewer.TTY, sequence)
			}
		}
		return nil
	}
}
