package tty

import (
	"bytes"
	"errors"
	"image/color"
	"io"
	"os"
	"regexp"
	"syscall"

	"github.com/charmbracelet/x/ansi"
)

// AskBackground asks the terminal for its background colour. Nothing waits for the answer, which
// comes through Keyboard if it comes at all.
func (t *TTY) AskBackground() { t.Say(ansi.RequestBackgroundColor) }

// Keyboard is standard input without the answers to AskBackground, which Bubble Tea would take for keys.
type Keyboard struct {
	*os.File
	// Background is told whether the background is light.
	Background func(light bool)

	unfinished []byte
}

var (
	answer = regexp.MustCompile(`\x1b\]11;([\w:/#]*)(?:\a|\x1b\\)`)
	// answerStart is short enough to fit a buffer again, and long enough to be no key.
	answerStart = regexp.MustCompile(`\x1b\]1(?:1(?:;[\w:/#]{0,32}\x1b?)?)?$`)
)

func (k *Keyboard) Read(p []byte) (int, error) {
	held := copy(p, k.unfinished)
	n, err := k.File.Read(p[held:])
	if errors.Is(err, io.EOF) {
		err = syscall.EIO // Bubble Tea would go on for ever without its terminal.
	}
	input := p[:held+n]
	k.unfinished = nil
	if !bytes.Contains(input, []byte("\x1b]")) {
		return len(input), err
	}
	for _, match := range answer.FindAllSubmatch(input, -1) {
		if background := ansi.XParseColor(string(match[1])); background != nil {
			k.Background(color.GrayModel.Convert(background).(color.Gray).Y > 127)
		}
	}
	keys := answer.ReplaceAll(input, nil)
	k.unfinished = answerStart.Find(keys)
	return copy(p, keys[:len(keys)-len(k.unfinished)]), err
}
