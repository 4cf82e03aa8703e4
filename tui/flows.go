package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/home"
	"director/tui/internal/ui"
)

// flows is what the person can ask of the fleet. A flow is a method that opens dialogs and sends
// requests, such as reply or pickRole. The methods are in the files named flow_*.go.
//
// A flow keeps its state in its dialog. These fields are all of the dashboard that it can reach.
type flows struct {
	ui.Widgets
	dialogs  *ui.Stack
	requests *requests
	status   *status
	guard    *keyGuard
	hosts    *hostSet
	outline  *outline
	env      environment
	home     home.Home
	// handingOver has the sessions whose successor this dashboard has asked for.
	handingOver map[fleet.SessionID]bool
	failures    *failures
	notebook    *notebook
	// sessionSize returns the size to start a session at.
	sessionSize func() api.Size
	screenWidth func() int
	keymap      keymap
	// copyText puts text on the person's clipboard.
	copyText func(string) tea.Cmd
}

// none is the word for no role, Supervisor or mission, on the screen and in a request.
const none = "none"

var cancelChoice = ui.Choice{Key: "n", Label: "Cancel"}

// open shows a dialog. It returns a nil command, so that a flow can end with it.
func (f *flows) open(d ui.Dialog) tea.Cmd {
	f.dialogs.Push(d)
	return nil
}

func (f *flows) sessionChoice(s *session, pick func() tea.Cmd) ui.Choice {
	remark := fmt.Sprintf("%s · %d", s.Role.Title(), s.Number)
	if s.mission != nil {
		remark = s.mission.Name + " · " + remark
	}
	return ui.Choice{Mark: sessionStyle(f.Theme, s).mark(), Label: s.Name, Remark: f.Faint.Span(remark), Pick: pick}
}
