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

	"director/internal/system/console"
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
	input  chan []byte
	// taken and hungUp wake Serve.
	taken, hungUp chan struct{}
	// jobControl has the signals that suspend and continue the process, while the terminal is ours.
	jobControl chan os.Signal
	// lending is held while the terminal is lent.
	lending sync.Mutex

	mu sync.Mutex
	// cooked is what Release restores, and nil while the terminal is not ours.
	cooked      *term.State
	stopReading func()
	shown       Frame
}

// New returns the terminal, without taking it yet.
func New(mouse bool) (*TTY, error) {
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
		return nil, errors.New("the dashboard needs a terminal: over SSH use `ssh -t`, and in a script `director session list`")
	}
	return &TTY{
		mouse: mouse, frames: make(chan Frame, 1), input: make(chan []byte),
		taken: make(chan struct{}, 1), hungUp: make(chan struct{}, 1), jobControl: make(chan os.Signal, 1),
	}, nil
}

// Input brings what is typed while the terminal is ours.
func (t *TTY) Input() <-chan []byte { return t.input }

// Take switches to the dashboard's screen and modes, once the process is in the foreground.
func (t *TTY) Take(ctx context.Context) (err error) {
	if err := console.AwaitForeground(ctx); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if ctx.Err() != nil {
		return context.Cause(ctx) // The last Release may have been.
	}
	t.stopReading, err = readInput(t.input, func() { wake(t.hungUp) })
	if err != nil {
		return err
	}
	console.NotifyStop(t.jobControl)
	signal.Notify(t.jobControl, syscall.SIGCONT)
	t.cooked, err = term.MakeRaw(os.Stdin.Fd())
	if err != nil {
		t.stopReading()
		return err
	}
	t.shown = Frame{}
	write(enter)
	if t.mouse {
		write(mouseOn)
	}
	wake(t.taken)
	return nil
}

func wake(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Release leaves the terminal as Take found it. Frames are dropped until the next Take.
func (t *TTY) Release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cooked == nil {
		return
	}
	t.stopReading()
	write(mouseOff + leave)
	// In the background the modes are the shell's.
	if !console.InBackground() {
		_ = term.Restore(os.Stdin.Fd(), t.cooked) // It fails only if the terminal is gone.
	}
	signal.Stop(t.jobControl)
	t.cooked = nil
}

// Lend gives the terminal up for as long as use runs.
func (t *TTY) Lend(ctx context.Context, use func() error) error {
	t.lending.Lock()
	defer t.lending.Unlock()
	t.Release()
	return errors.Join(use(), t.Take(ctx))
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

// Serve draws frames, reports changes of size and suspends the process when it is told to. It
// returns when the context ends or the terminal is gone.
func (t *TTY) Serve(ctx context.Context, send func(tea.Msg)) error {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-t.hungUp:
			return nil
		case frame := <-t.frames:
			t.draw(frame)
		case <-t.taken:
			send(t.Size())
		case <-resized:
			t.mu.Lock()
			t.shown.Rows = nil
			t.mu.Unlock()
			send(t.Size())
		case s := <-t.jobControl:
			err := t.Lend(ctx, func() error {
				if s == syscall.SIGCONT {
					return nil // After SIGSTOP, which cannot be caught, the shell has reset the modes.
				}
				return console.Suspend(ctx)
			})
			if err != nil {
				return err
			}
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
