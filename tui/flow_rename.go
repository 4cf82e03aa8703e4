package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
)

func (f *flows) renameSession(s *session) tea.Cmd {
	return f.open(f.NewLineEditor("Rename "+s.Name, s.Name, func(name string) tea.Cmd {
		return f.requests.changeSession(s, api.SessionChange{Name: &name})
	}))
}

func (f *flows) renameMission(mission *mission) tea.Cmd {
	return f.open(f.NewLineEditor("Rename "+mission.Name, mission.Name, func(name string) tea.Cmd {
		return f.changeMission(mission, api.MissionChange{Name: &name})
	}))
}
