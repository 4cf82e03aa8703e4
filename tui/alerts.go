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
	"director/internal/config"
	"director/internal/notify"
	"director/internal/stage"
	"director/internal/system/proc"
)

type alertMsg api.Alert

// alerts tells the person of sessions that turn red, with the bell and the terminal's notifications.
type alerts struct {
	runner   *runner
	client   *api.Client
	terminal terminal
	stage    *sessionStage
	settings config.Notify
	env      environment
}

// watch follows the alerts of all hosts. While it does, the daemon sends no desktop notifications.
func (a *alerts) watch() tea.Cmd {
	return follow(a.runner.ctx, func(received func()) {
		// The stream of snapshots reports a broken link.
		_ = api.Alerts.Follow(a.runner.ctx, a.client, api.AlertRequest{}, func(alert api.Alert) error {
			received()
			if !alert.IsEmpty() {
				a.runner.send(alertMsg(alert))
			}
			return nil
		})
	})
}

// notify leaves out the sessions that the person is looking at.
func (a *alerts) notify(alert api.Alert, previewed fleet.SessionID, terminalFocused bool) tea.Cmd {
	opened, focused := a.stage.opened(), terminalFocused && a.stage.fullScreen == ""
	onScreen := cmp.Or(opened, previewed)
	return func() tea.Msg {
		viewers, err := a.stage.pane.Viewers()
		if detached := err == nil && len(viewers) == 0; detached {
			// Nobody can see this dashboard, so the daemon must notify.
			alert.Viewed = slices.DeleteFunc(alert.Viewed, func(id fleet.SessionID) bool { return id == opened })
			_, _ = api.Decline.Call(a.runner.ctx, a.client, alert)
			return nil
		}
		looking := errors.Is(err, stage.ErrNoTmux) || slices.ContainsFunc(viewers, func(v stage.Viewer) bool { return v.Looking })
		alert.Sessions = slices.DeleteFunc(alert.Sessions, func(s api.Session) bool {
			// A client in a hidden window may still report that it has the focus.
			viewed := slices.Contains(alert.Viewed, s.ID) && (looking || s.ID != opened)
			return viewed || looking && focused && s.ID == onScreen
		})
		if alert.IsEmpty() {
			return nil
		}
		alert.Viewed = nil
		a.write(alert, viewers)
		if a.unheard(viewers) {
			_, _ = api.Decline.Call(a.runner.ctx, a.client, alert)
		}
		return nil
	}
}

// unheard reports whether none of the person's terminals can show a notification.
func (a *alerts) unheard(viewers []stage.Viewer) bool {
	if len(viewers) == 0 {
		return notify.Unheard(a.settings.Terminal, a.env.getenv)
	}
	return !slices.ContainsFunc(viewers, func(v stage.Viewer) bool {
		client, _ := proc.Find(v.PID)
		return !notify.Unheard(a.settings.Terminal, environment{vars: client.Environment()}.getenv)
	})
}

func (a *alerts) write(alert api.Alert, viewers []stage.Viewer) {
	message := notify.About(alert)
	if a.settings.Bell {
		a.terminal.Say("\a")
	}
	a.terminal.Say(message.Sequence(a.settings.Terminal, a.env.getenv("TERM")))
	// tmux would pass the sequence on only with an option set, and only from a visible window.
	for _, viewer := range viewers {
		writeToTTY(viewer.TTY, message.Sequence(a.settings.Terminal, viewer.Term))
	}
}

// writeToTTY ignores errors, because that terminal has already had the bell.
func writeToTTY(path, sequence string) {
	if file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NOCTTY, 0); err == nil {
		_, _ = file.WriteString(sequence)
		_ = file.Close()
	}
}
