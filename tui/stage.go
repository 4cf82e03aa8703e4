package tui

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/stage"
	"director/tui/internal/ui"
)

// minFrame is the narrowest terminal outside tmux that gets a stage.
const minFrameWidth = 100

// stageState is where the person works in a session.
type stageState struct {
	pane *stage.Stage
	// showing is the session on the stage, and fullScreen the one that has the dashboard's terminal.
	showing, fullScreen fleet.SessionID
	// opening holds off a second request while one is under way.
	opening bool
	// asked is when the person last asked to open a session.
	asked time.Time
	// pending is a session to open as soon as it is heard of.
	pending fleet.SessionID
	// wantsFrame means that the dashboard quit to go on inside a tmux of its own. framed means that it has.
	wantsFrame, framed bool
}

// takesKeys reports whether what is typed now was meant for a session that is about to open. A
// host that is slow to answer does not hold the keys for long.
func (s *stageState) takesKeys(now time.Time) bool {
	return (s.opening && s.fullScreen == "" || s.pending != "") && now.Sub(s.asked) < time.Second
}

func (m *model) open() tea.Cmd {
	if s := m.outline.selectedSession(); s != nil {
		return m.openSession(s)
	}
	if m.outline.selectedMission() != nil {
		return m.openMissionMenu()
	}
	m.outline.toggleFold()
	return nil
}

// openSession prefers the stage, then a frame that can hold one, then the whole terminal.
func (m *model) openSession(s *session) tea.Cmd {
	if m.stage.opening {
		return nil
	}
	// Waiting for this host would keep every other session from being opened.
	if !s.host.isLocal() && s.host.linkErr != nil {
		m.status.inform(s.Name + " can be opened once " + s.host.Name + " is back.")
		return nil
	}
	m.stage.opening, m.stage.asked, m.tooltip.pinned = true, m.env.now(), false
	attach := s.host.attachArgs(s.ID)
	width, staged, wantsStage := m.screen.Width(), m.stage.showing == s.ID, m.options.Config.Dashboard.Stage
	return func() tea.Msg {
		_, err := api.FindTerminal.Call(m.runner.ctx, s.host.Client, s.ref())
		switch {
		case err != nil:
		case !wantsStage:
			err = stage.ErrNoRoom
		case staged && m.stage.pane.Open():
			err = m.stage.pane.Focus()
		default:
			err = m.stage.pane.Show(attach, railBesideStage(width))
		}
		return ui.Callback(func() tea.Cmd {
			m.stage.opening = false
			switch {
			case err == nil:
				m.stage.showing = s.ID
			case errors.Is(err, stage.ErrNoTmux) && width >= minFrameWidth && !m.stage.framed:
				m.stage.wantsFrame, m.stage.pending = true, s.ID
				return tea.Quit
			case errors.Is(err, stage.ErrNoTmux), errors.Is(err, stage.ErrNoRoom):
				return m.openFullScreen(s.ID, attach)
			default:
				m.status.fail(err)
			}
			return nil
		})
	}
}

// railBesideStage leaves the session 80 columns where it can.
func railBesideStage(screen int) int { return ui.Clamp(screen-81, 28, railWidth(screen)) }

func (m *model) openFullScreen(id fleet.SessionID, attach []string) tea.Cmd {
	m.stage.opening, m.stage.fullScreen = true, id
	return func() tea.Msg {
		err := m.terminal.Lend(m.runner.ctx, func() error { return runDirector(m.runner.ctx, m.options.Launch, attach) })
		return ui.Callback(func() tea.Cmd {
			if m.stage.opening, m.stage.fullScreen = false, ""; err != nil {
				m.status.fail(err)
			}
			return nil
		})
	}
}

func runDirector(ctx context.Context, launch stage.Launch, args []string) error {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, launch.Executable, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGHUP) }
	cmd.Env = append(os.Environ(), launch.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, &complaint
	err := cmd.Run()
	if err != nil && complaint.Len() > 0 {
		return errors.New(strings.TrimSpace(complaint.String()))
	}
	return err
}

// keepStage opens the session that is pending, and closes a stage whose session has ended.
func (m *model) keepStage() tea.Cmd {
	if s := m.hosts.board.byID[m.stage.pending]; s != nil && m.screen.Width() > 0 && !m.stage.wantsFrame {
		m.stage.pending = ""
		return m.openSession(s)
	}
	if s := m.hosts.board.byID[m.stage.showing]; m.stage.showing != "" && !m.stage.opening && (s == nil || !s.live()) {
		return m.closeStage()
	}
	return nil
}

func (m *model) closeStage() tea.Cmd {
	m.stage.showing = ""
	return func() tea.Msg {
		m.stage.pane.Close()
		return nil
	}
}

// checkStage notices a stage that was closed from outside.
func (m *model) checkStage() tea.Cmd {
	showing := m.stage.showing
	if showing == "" {
		return nil
	}
	return func() tea.Msg {
		if m.stage.pane.Open() {
			return nil
		}
		return ui.Callback(func() tea.Cmd {
			if m.stage.showing == showing {
				m.stage.showing = ""
			}
			return nil
		})
	}
}
