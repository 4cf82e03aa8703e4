package termtest

import (
	"fmt"
	"path/filepath"
)

// Press presses keys by tmux's names for them, such as "Enter", "C-]" or "j". They may arrive in one read.
func (t *Terminal) Press(keys ...string) *Terminal {
	t.fleet.T.Helper()
	t.outer(append([]string{"send-keys", "--"}, keys...)...)
	return t
}

// Type sends text as it is, escape sequences included.
func (t *Terminal) Type(text string) *Terminal {
	t.fleet.T.Helper()
	return t.send(text)
}

// Paste sends text as a paste.
func (t *Terminal) Paste(text string) *Terminal {
	t.fleet.T.Helper()
	return t.send(text, "-p")
}

func (t *Terminal) send(text string, flags ...string) *Terminal {
	t.fleet.T.Helper()
	file := t.fleet.Write(filepath.Join(t.dir, "input"), text)
	t.outer(append([]string{"load-buffer", "-b", "input", file, ";", "paste-buffer", "-d", "-r", "-b", "input"}, flags...)...)
	return t
}

// Gesture is what the mouse does at one place, as the sequences that a terminal sends for it.
type Gesture string

// The gestures.
const (
	Hover       Gesture = "\x1b[<35;%[1]d;%[2]dM"
	Click       Gesture = "\x1b[<0;%[1]d;%[2]dM\x1b[<0;%[1]d;%[2]dm"
	DoubleClick         = Click + Click
	WheelUp     Gesture = "\x1b[<64;%[1]d;%[2]dM"
	WheelDown   Gesture = "\x1b[<65;%[1]d;%[2]dM"
)

// Mouse waits for some text, and makes a gesture on its first cell.
func (t *Terminal) Mouse(gesture Gesture, text string) *Terminal {
	t.fleet.T.Helper()
	x, y := t.Find(text)
	return t.Type(fmt.Sprintf(string(gesture), x+1, y+1))
}
