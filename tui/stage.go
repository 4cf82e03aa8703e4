package tui

import (
	"bytes"
	"cmp"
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

const (
	// minFrameWidth is the narrowest terminal outside tmux that gets a stage.
	minFrameWidth = 100
	// openingTimeout limits how long keys are ignored while a session opens, since its host may be slow.
	openingTimeout = time.Second
)

// sessionStage opens sessions for the person to work in. It prefers the stage, which is a tmux
// pane beside the dashboard. Outside tmux it asks for a frame, which is a tmux of the dashboard's
// own (see handover). Otherwise the session gets the whole terminal.
type sessionStage struct {
	runner   *runner
	status   *status
	terminal terminal
	pane     *stage.Stage
	launch   stage.Launch
	now      func() time.Time
	// enabled is the setting. Without it, every session opens full-screen.
	enabled bool

	// showing is the session on the stage, and fullScreen the one that has the dashboard's terminal.
	showing, fullScreen fleet.SessionID
	// opening blocks a second request while one is under way.
	opening bool
	// askedAt is when the person last asked to open a session.
	askedAt time.Time
	// pending is a session to open as soon as it is on the board.
	pending fleet.SessionID
	// wantsFrame means that the dashboard quit to start again in a frame. framed means that it runs in one.
	wantsFrame, framed bool
}

// ignoresKeys reports whether what is typed now was meant for a session that is about to open.
func (st *sessionStage) ignoresKeys() bool {
	return (st.opening && st.fullScreen == "" || st.pending != "") && st.now().Sub(st.askedAt) < openingTimeout
}

// opened is the session that the person has open, on the stage or full-screen.
func (st *sessionStage) opened() fleet.SessionID { return cmp.Or(st.fullScreen, st.showing) }

// open returns nil if the session cannot be opened now.
func (st *sessionStage) open(s *session, screenWidth int) tea.Cmd {
	if st.opening {
		return nil
	}
	// Waiting for this host would keep every other session from being opened.
	if !s.host.isLocal() && s.host.linkErr != nil {
		st.status.inform(s.Name + " can be opened once " + s.host.Name + " is back.")
		return nil
	}
	st.opening, st.askedAt = true, st.now()
	args, alreadyShown := s.host.attachArgs(s.ID), st.showing == s.ID
	return func() tea.Msg {
		_, err := api.FindTerminal.Call(st.runner.ctx, s.host.Client, s.ref())
		switch {
		case err != nil:
		case !st.enabled:
			err = stage.ErrNoRoom
		case alreadyShown && st.pane.Open():
			err = st.pane.Focus()
		default:
			err = st.pane.Show(args, railWidthBesideStage(screenWidth))
		}
		return ui.Callback(func() tea.Cmd {
			st.opening = false
			switch {
			case err == nil:
				st.showing = s.ID
			case errors.Is(err, stage.ErrNoTmux) && screenWidth >= minFrameWidth && !st.framed:
				st.wantsFrame, st.pending = true, s.ID
				return tea.Quit
			case errors.Is(err, stage.ErrNoTmux), errors.Is(err, stage.ErrNoRoom):
				return st.openFullScreen(s.ID, args)
			default:
				st.status.fail(err)
			}
			return nil
		})
	}
}

// railWidthBesideStage leaves the session 80 columns where it can.
func railWidthBesideStage(screenWidth int) int {
	return ui.Clamp(screenWidth-81, 28, railWidth(screenWidth))
}

func (st *sessionStage) openFullScreen(id fleet.SessionID, args []string) tea.Cmd {
	st.opening, st.fullScreen = true, id
	return func() tea.Msg {
		ctx := st.runner.ctx
		err := st.terminal.Lend(ctx, func() error { return runDirector(ctx, st.launch, args) })
		return ui.Callback(func() tea.Cmd {
			st.opening, st.fullScreen = false, ""
			if err != nil {
				st.status.fail(err)
			}
			return nil
		})
	}
}

func runDirector(ctx context.Context, launch stage.Launch, args []string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, launch.Executable, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGHUP) }
	cmd.Env = append(os.Environ(), launch.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, &stderr
	err := cmd.Run()
	if err != nil && stderr.Len() > 0 {
		return errors.New(strings.TrimSpace(stderr.String()))
	}
	return err
}

// resumeInFrame is called in a new frame, with the session that the dashboard before it was opening.
func (st *sessionStage) resumeInFrame(id fleet.SessionID) {
	st.framed, st.pending, st.askedAt = true, id, st.now()
}

// takePending returns the pending session once it is on the board, and then forgets it. Otherwise it returns nil.
func (st *sessionStage) takePending(b board) *session {
	s := b.byID[st.pending]
	if s == nil || st.wantsFrame {
		return nil
	}
	st.pending = ""
	return s
}

func (st *sessionStage) closeIfEnded(b board) tea.Cmd {
	if s := b.byID[st.showing]; st.showing != "" && !st.opening && (s == nil || !s.live()) {
		return st.close()
	}
	return nil
}

func (st *sessionStage) close() tea.Cmd {
	st.showing = ""
	return func() tea.Msg {
		st.pane.Close()
		return nil
	}
}

// checkPane notices a stage that was closed from outside the dashboard.
func (st *sessionStage) checkPane() tea.Cmd {
	showing := st.showing
	if showing == "" {
		return nil
	}
	return func() tea.Msg {
		if st.pane.Open() {
			return nil
		}
		return ui.Callback(func() tea.Cmd {
			if st.showing == showing {
				st.showing = ""
			}
			return nil
		})
	}
}
