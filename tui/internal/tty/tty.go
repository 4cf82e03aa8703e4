// Package tty is the terminal that the dashboard draws on.
//
// It takes the place of Bubble Tea's renderer, which wakes sixty times a second whether or not
// there is anything to draw. Here a frame is written as soon as it is ready, and nothing runs between frames.
package tty

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

const (
	pushTitle = "\x1b[22;0t"
	popTitle  = "\x1b[23;0t"

	enter = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste + ansi.SetModeFocusEvent + pushTitle
	leave = popTitle + ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste +
		ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor
	mouseOn  = ansi.SetModeMouseAnyEvent + ansi.SetModeMouseExtSgr
	mouseOff = ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseAnyEvent
)

// Frame is one whole screen.
type Frame struct {
	// Rows each draw one row, from its start.
	Rows []string
	// Title is the window's title. Empty leaves it alone.
	Title string
}

// TTY is the terminal on standard input and output. It is safe for concurrent use.
type TTY struct {
	mouse  bool
	frames chan Frame

	mu sync.Mutex
	// cooked is what Release restores, and nil while the terminal is not ours.
	cooked *term.State
	shown  Frame
}

// New returns the terminal, without taking it yet.
func New(mouse bool) (*TTY, error) {
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
		return nil, errors.New("the dashboard needs a terminal: over SSH use `ssh -t`, and in a script `director session list`")
	}
	return &TTY{mouse: mouse, frames: make(chan Frame, 1)}, nil
}

// Take switches to the dashboard's screen and modes.
func (t *TTY) Take() (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cooked, err = term.MakeRaw(os.Stdin.Fd())
	if err != nil {
		return err
	}
	t.shown = Frame{}
	write(enter)
	if t.mouse {
		write(mouseOn)
	}
	return nil
}

// Release leaves the terminal as Take found it. Frames are dropped until the next Take.
func (t *TTY) Release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cooked == nil {
		return
	}
	write(mouseOff + leave)
	_ = term.Restore(os.Stdin.Fd(), t.cooked) // It fails only if the terminal is gone.
	t.cooked = nil
}

// Size is the terminal's size, or 80 by 24 if it claims to have none.
func (t *TTY) Size() tea.WindowSizeMsg {
	width, height, err := term.GetSize(os.Stdout.Fd())
	if err != nil || width == 0 || height == 0 {
		width, height = 80, 24
	}
	return tea.WindowSizeMsg{Width: width, Height: height}
}

// Show replaces any frame that is still waiting to be drawn, so that a slow link never holds up
// the keys. Only one goroutine may call it.
func (t *TTY) Show(frame Frame) {
	select {
	case <-t.frames:
	default:
	}
	t.frames <- frame
}

// Say writes a sequence that draws nothing, between two frames.
func (t *TTY) Say(sequence string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	write(sequence)
}

// Serve draws frames and reports changes of size, until the context ends.
func (t *TTY) Serve(ctx context.Context, send func(tea.Msg)) {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	send(t.Size())
	for {
		select {
		case <-ctx.Done():
			return
		case frame := <-t.frames:
			t.draw(frame)
		case <-resized:
			t.mu.Lock()
			t.shown.Rows = nil
			t.mu.Unlock()
			send(t.Size())
		}
	}
}

// draw writes the rows that changed, and so nothing at all for an unchanged screen.
func (t *TTY) draw(frame Frame) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cooked == nil {
		return
	}
	var changes strings.Builder
	for y, row := range frame.Rows {
		if len(frame.Rows) != len(t.shown.Rows) || row != t.shown.Rows[y] {
			changes.WriteString(ansi.CursorPosition(1, y+1) + row)
		}
	}
	if frame.Title != t.shown.Title {
		changes.WriteString(ansi.SetWindowTitle(frame.Title))
	}
	if changes.Len() > 0 {
		write(ansi.SetModeSynchronizedOutput + changes.String() + ansi.ResetModeSynchronizedOutput)
	}
	t.shown = frame
}

// write ignores errors: a terminal that is gone ends the dashboard by its hang-up.
func write(s string) { _, _ = os.Stdout.WriteString(s) }
