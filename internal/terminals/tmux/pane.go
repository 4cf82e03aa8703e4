package tmux

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"syscall"
	"time"

	"director/internal/system/ttyin"

	"golang.org/x/sys/unix"
)

// Pane describes a terminal at one instant.
type Pane struct {
	Dead bool
	// Code is the exit status, or Signal what ended the process, once tmux has collected it.
	Code   *int
	Signal syscall.Signal

	Size
	CursorX, CursorY int
	// FullScreen means that the program has taken the alternate screen.
	CursorShown, FullScreen bool
	Device                  ttyin.Device
	Viewers                 int
	// LastKey is when a viewer last came or pressed a key, to the second.
	LastKey time.Time
	// Scrolled means that somebody has the pane in copy mode.
	Scrolled bool
	Title    string
}

const (
	paneFormat = "#{pane_dead} #{pane_dead_status} #{pane_dead_signal} " +
		"#{pane_width} #{pane_height} #{session_attached} #{pane_in_mode} #{cursor_x} #{cursor_y} " +
		"#{cursor_flag} #{alternate_on} #{pane_tty} #{session_activity} #{pane_title}"
	paneFields = 14
)

func parsePane(line string) Pane {
	var fields [paneFields]string
	copy(fields[:], strings.SplitN(line, " ", paneFields))
	number := func(i int) int {
		n, _ := strconv.Atoi(fields[i])
		return n
	}
	p := Pane{
		Dead: number(0) != 0, Signal: parseSignal(fields[2]),
		Size: Size{number(3), number(4)}, Viewers: number(5), Scrolled: number(6) != 0,
		CursorX: number(7), CursorY: number(8), CursorShown: number(9) != 0,
		FullScreen: number(10) != 0, Device: ttyin.Device(fields[11]), LastKey: time.Unix(int64(number(12)), 0), Title: fields[13],
	}
	if code := number(1); fields[1] != "" {
		p.Code = &code
	}
	return p
}

// parseSignal takes a number, or a name such as "term", which is what tmux gives on macOS.
func parseSignal(word string) syscall.Signal {
	if number, err := strconv.Atoi(word); err == nil {
		return syscall.Signal(number)
	}
	return unix.SignalNum("SIG" + strings.ToUpper(word))
}

func (t *Terminal) describe() command {
	return command{"list-panes", "-t", t.target(), "-F", paneFormat}
}

// Pane describes the terminal.
func (t *Terminal) Pane(ctx context.Context) (Pane, error) {
	lines, err := t.server.run(ctx, t.describe())
	if err != nil {
		return Pane{}, err
	}
	return parsePane(lines[0]), nil
}

// KeptHistory is how many lines of scrollback a terminal still has once its program has ended.
const KeptHistory = 2000

// Capture describes the terminal, and returns its lines at the same instant, with their colours
// and up to history lines of scrollback. They have all that the program had printed before the call.
func (t *Terminal) Capture(ctx context.Context, history int) (Pane, []string, error) {
	lines, err := t.server.run(ctx, t.describe(), command{"capture-pane", "-p", "-e", "-t", t.target(), "-S", strconv.Itoa(-history)})
	if err != nil {
		return Pane{}, nil, err
	}
	pane := parsePane(lines[0])
	if !pane.Dead {
		return pane, lines[1:], nil
	}
	last, err := t.server.run(ctx, command{"show-buffer", "-b", t.lastScreenBuffer()})
	if errors.As(err, new(Refusal)) {
		return pane, lines[1:], nil // It has not been disarmed, and so still has its screen.
	}
	return pane, last[max(0, len(last)-pane.Height-history):], err
}
