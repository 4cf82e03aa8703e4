package tui

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/notify"
	"director/internal/stage"
)

type alertMsg api.Alert

// listen hears of the sessions that turn red, on any host. While it does, the daemon leaves the desktop alone.
func (m *model) listen() tea.Cmd {
	return follow(m.runner.ctx, func(received func()) {
		// The fleet's own stream reports a broken link.
		_ = api.Alerts.Follow(m.runner.ctx, m.options.Client, api.AlertRequest{}, func(alert api.Alert) error {
			if received(); len(alert.Sessions) > 0 {
				m.runner.send(alertMsg(alert))
			}
			return nil
		})
	})
}

// ring notifies of an alert's sessions, less those that the person is looking at.
func (m *model) ring(alert alertMsg) tea.Cmd {
	settings, opened, focused := m.options.Config.Notify, cmp.Or(m.stage.fullScreen, m.stage.showing), m.focus == focusHere && m.stage.fullScreen == ""
	onScreen := cmp.Or(opened, m.preview.of.id)
	return func() tea.Msg {
		viewers, err := m.stage.pane.Viewers()
		outside := errors.Is(err, stage.ErrNoTmux)
		if detached := err == nil && len(viewers) == 0; detached {
			alert.Viewed = slices.DeleteFunc(alert.Viewed, func(id fleet.SessionID) bool { return id == opened })
			_, _ = api.Decline.Call(m.runner.ctx, m.options.Client, api.Alert(alert))
			return nil
		}
		looking := outside || slices.ContainsFunc(viewers, func(v stage.Viewer) bool { return v.Looking })
		unseen := slices.DeleteFunc(alert.Sessions, func(s api.Session) bool {
			// A client in a window that is out of sight may still believe that it has the focus.
			viewed := slices.Contains(alert.Viewed, s.ID) && (looking || s.ID != opened)
			return viewed || looking && focused && s.ID == onScreen
		})
		if len(unseen) == 0 {
			return nil
		}
		message := notify.About(unseen)
		if settings.Bell {
			m.terminal.Say("\a")
		}
		m.terminal.Say(message.Sequence(settings.Terminal, m.env.getenv("TERM")))
		// tmux would pass the sequence on only with an option set, and only from a window in sight.
		for _, viewer := range viewers {
			tell(viewer.TTY, message.Sequence(settings.Terminal, viewer.Term))
		}
		return nil
	}
}

// tell gives up on a terminal that cannot be written to: the bell has rung in it already.
func tell(tty, sequence string) {
	if terminal, err := os.OpenFile(tty, os.O_WRONLY|syscall.O_NOCTTY, 0); err == nil {
		_, _ = terminal.WriteString(sequence)
		_ = terminal.Close()
	}
}
