package tui

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/stage"
	"director/internal/system/console"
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
	guard    *keyGuard
	terminal terminal
	pane     *stage.Stage
	launch   stage.Launch
	now      func() time.Time
	// enabled is the setting. Without it, every session opens full-screen.
	enabled bool

	// showing is the session on the stage, and fullScreen the one that has the dashboard's terminal.
	showing, fullScreen fleet.SessionID
	// typedInto is the session, as it then was, that had the keyboard last. It is nil once the rail has had a key.
	typedInto *session
	// opening blocks a second request while one is under way.
	opening bool
	// askedAt is when the person last asked to open a session.
	askedAt time.Time
	// pending is a session to open as soon as it is on the board.
	pending fleet.SessionID
	// wantsFrame means that the dashboard quit to start again in a frame. framed means that it runs in one.
	wantsFrame, framed bool
	// lastChange is closed when the latest change of the pane is done.
	lastChange chan struct{}
}

// inOrder runs a change of the pane after those that were asked for before it.
func (st *sessionStage) inOrder(change tea.Cmd) tea.Cmd {
	earlier, done := st.lastChange, make(chan struct{})
	st.lastChange = done
	return func() tea.Msg {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		return change()
	}
}

// ignoresKeys reports whether what is typed now was meant for a session that is about to open.
// If that takes long, the guard lets single keys through.
func (st *sessionStage) ignoresKeys() bool {
	if opening := st.opening && st.fullScreen == "" || st.pending != ""; !opening {
		return false
	}
	st.guard.raise("The session is not open yet.", guardTime)
	return st.now().Sub(st.askedAt) < openingTimeout
}

func (st *sessionStage) noteInput() { st.typedInto = nil }

// noteBlur takes the keyboard to have gone to the stage, if there is one.
func (st *sessionStage) noteBlur(b board) {
	if st.showing != "" {
		st.typedInto = b.byID[st.showing]
	}
}

// guardIfGone notices that the program which has the keyboard has ended or been restarted. The daemon
// says so before it closes the terminal, and so before the keys fall to the rail.
func (st *sessionStage) guardIfGone(b board) {
	was := st.typedInto
	if was == nil {
		return
	}
	if s := b.byID[was.ID]; s == nil || !s.live() {
		st.loseKeyboard("has ended")
	} else if s.PID != was.PID {
		st.loseKeyboard("was restarted")
	}
}

func (st *sessionStage) loseKeyboard(why string) {
	if st.typedInto != nil {
		st.guard.raise(st.typedInto.Name+" "+why+".", guardTime)
		st.typedInto = nil
	}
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
		st.guard.raise(st.status.message, guardTime)
		return nil
	}
	st.opening, st.askedAt = true, st.now()
	args, alreadyShown := s.host.attachArgs(s.ID), st.showing == s.ID
	return st.inOrder(func() tea.Msg {
		_, err := api.FindTerminal.Call(st.runner.ctx, s.host.Client, s.ref())
		switch {
		case err != nil:
		case !st.enabled:
			err = stage.ErrNoRoom
		case alreadyShown && st.pane.Open():
			err = st.pane.Focus()
		default:
			err = st.pane.Show(args, railWidthBesideStage)
		}
		return ui.Callback(func() tea.Cmd {
			st.opening = false
			switch {
			case err == nil:
				st.showing, st.typedInto = s.ID, s
				st.guard.lower()
			case errors.Is(err, stage.ErrNoTmux) && screenWidth >= minFrameWidth && !st.framed:
				st.wantsFrame, st.pending = true, s.ID
				return tea.Quit
			case errors.Is(err, stage.ErrNoTmux), errors.Is(err, stage.ErrNoRoom):
				return st.openFullScreen(s, args)
			default:
				st.status.fail(err)
				st.guard.raise(s.Name+" could not be opened.", guardTime)
			}
			return nil
		})
	})
}

// railWidthBesideStage leaves the session 80 columns where it can.
func railWidthBesideStage(screenWidth int) int {
	return ui.Clamp(screenWidth-81, 28, railWidth(screenWidth))
}

func (st *sessionStage) openFullScreen(s *session, args []string) tea.Cmd {
	st.opening, st.fullScreen, st.typedInto = true, s.ID, s
	st.guard.lower()
	return func() tea.Msg {
		ctx := st.runner.ctx
		err := st.terminal.Lend(ctx, func() error {
			err := runDirector(ctx, st.launch, args)
			if err != nil {
				// This must come before the first key that the dashboard reads.
				st.runner.send(ui.Callback(func() tea.Cmd {
					st.loseKeyboard("is no longer shown")
					return nil
				}))
			}
			return err
		})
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
	err := console.Run(ctx, func() *exec.Cmd {
		stderr.Reset()
		cmd := exec.Command(launch.Executable, args...)
		cmd.Env = append(os.Environ(), launch.Env...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, &stderr
		cmd.WaitDelay = console.EndTimeout
		return cmd
	})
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

// follow puts a successor on the stage, and leaves the keyboard where it is.
func (st *sessionStage) follow(successor *session) tea.Cmd {
	if st.opening {
		return nil
	}
	// The end of the old session's client may hand the keyboard to the rail first.
	if st.typedInto != nil {
		st.loseKeyboard("was replaced")
		st.typedInto = successor
	}
	st.showing = successor.ID
	args := successor.host.attachArgs(successor.ID)
	return st.inOrder(func() tea.Msg {
		if st.pane.Replace(args) == nil {
			return nil
		}
		return ui.Callback(st.checkPane)
	})
}

func (st *sessionStage) closeIfEnded(b board) tea.Cmd {
	if s := b.byID[st.showing]; st.showing != "" && !st.opening && (s == nil || !s.live()) {
		return st.close()
	}
	return nil
}

// closeIfLeft makes way for the preview once the person has gone on to another row. A stage that
// followed them would resize each session that they pass. It never closes one that has the keyboard.
func (st *sessionStage) closeIfLeft(b board, selected *session) tea.Cmd {
	was := b.byID[st.showing]
	if was == nil || st.opening || st.typedInto != nil || selected != nil && selected.ID == was.ID {
		return nil
	}
	st.showing = ""
	return st.inOrder(func() tea.Msg {
		if st.pane.CloseUnlessFocused() {
			return nil
		}
		return ui.Callback(func() tea.Cmd {
			if st.showing == "" {
				st.showing, st.typedInto = was.ID, was
			}
			return nil
		})
	})
}

func (st *sessionStage) close() tea.Cmd {
	st.showing = ""
	return st.inOrder(func() tea.Msg {
		st.pane.Close()
		return nil
	})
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
				st.loseKeyboard("is no longer shown")
				st.showing = ""
			}
			return nil
		})
	}
}
