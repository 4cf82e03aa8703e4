package tty

import (
	"bytes"
	"errors"
	"image/color"
	"io"
	"os"
	"regexp"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// BackgroundMsg is the terminal's answer to AskBackground.
type BackgroundMsg struct{ Light bool }

// AskBackground asks the terminal for its background colour. Nothing waits for the answer, which
// comes through Keyboard if it comes at all.
func (t *TTY) AskBackground() { t.Say(ansi.RequestBackgroundColor) }

// Keyboard is standard input without the terminal's own reports, which it sends on as messages.
// Bubble Tea takes a colour for keys, and misses a change of focus that shares a read with a click.
type Keyboard struct {
	*os.File
	Send func(tea.Msg)

	unfinished []byte
}

var (
	report = regexp.MustCompile(`\x1b\]11;([\w:/#]*)(?:\a|\x1b\\)|\x1b\[[IO]`)
	// started is a colour or a mouse report that the read cut short. It is too long to be a key.
	started = regexp.MustCompile(`\x1b(?:\]1(?:1(?:;[\w:/#]{0,32}\x1b?)?)?|\[<[\d;]{0,16})$`)
)

func (k *Keyboard) Read(p []byte) (int, error) {
	held := copy(p, k.unfinished)
	n, err := k.File.Read(p[held:])
	if errors.Is(err, io.EOF) {
		err = syscall.EIO // Bubble Tea would go on for ever without its terminal.
	}
	keys := p[:held+n]
	k.unfinished = nil
	if bytes.IndexByte(keys, ansi.ESC) < 0 {
		return len(keys), err
	}
	for _, match := range report.FindAllSubmatch(keys, -1) {
		switch background := ansi.XParseColor(string(match[1])); {
		case string(match[0]) == ansi.Focus:
			k.Send(tea.FocusMsg{})
		case string(match[0]) == ansi.Blur:
			k.Send(tea.BlurMsg{})
		case background != nil:
			k.Send(BackgroundMsg{Light: color.GrayModel.Convert(background).(color.Gray).Y > 127})
		}
	}
	keys = report.ReplaceAll(keys, nil)
	k.unfinished = started.Find(keys)
	return copy(p, keys[:len(keys)-len(k.unfinished)]), err
}
