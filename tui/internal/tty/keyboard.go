package tty

import (
	"bytes"
	"image/color"
	"io"
	"regexp"
	"sync"
	"time"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// MaxPaste is the size in bytes of the largest paste.
const MaxPaste = 1 << 20

const (
	// escapeDelay is how long Escape waits to turn out the start of a sequence, and sequenceDelay
	// how long a sequence that has started waits for its end.
	escapeDelay   = 20 * time.Millisecond
	sequenceDelay = 500 * time.Millisecond
	// minBurst is more text than anybody types between two reads.
	minBurst = 256
)

// The messages that Keyboard sends, beside Bubble Tea's.
type (
	// BackgroundMsg is the terminal's answer to AskBackground.
	BackgroundMsg struct{ Light bool }
	// BurstMsg is much text that came at once, and was not marked as a paste.
	BurstMsg string
	// LargePasteMsg is a paste of more than MaxPaste, which was dropped.
	LargePasteMsg struct{}
)

// AskBackground asks the terminal for its background colour. Nothing waits for the answer, which
// comes through Keyboard if it comes at all.
func (t *TTY) AskBackground() { t.Say(ansi.RequestBackgroundColor) }

// Keyboard is what Bubble Tea reads in place of standard input. It gives out only whole keys, and
// sends pastes and the terminal's own reports as messages.
//
// Bubble Tea takes a report, or a sequence that is cut in two, for typed letters. It copies a paste
// once for each 256 bytes, and waits for ever for one that has no end.
type Keyboard struct {
	// Input brings the terminal's bytes, in pieces of any size.
	Input <-chan []byte
	// Done ends the reading.
	Done <-chan struct{}
	Send func(tea.Msg)

	pending []byte
}

var (
	report     = regexp.MustCompile(`^\x1b(?:\[[IO]|\]\d[^\a\x1b]*(?:\a|\x1b\\)|P[>!\d][^\x1b]*\x1b\\)`)
	background = regexp.MustCompile(`^\x1b\]11;([\w:/#]*)`)
	// unfinished waits until it is needed, as its counted repeats would cost every command half a millisecond.
	unfinished = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\x1b?\x1b(?:\[[0-?]{0,64}|[OP\]]|(?:\]\d|P[>!\d])[ -~]{0,256}\x1b?)$`)
	})
	// keys reaches up to the next sequence. Some terminals send a second Escape for Alt.
	keys = regexp.MustCompile(`^(?:\x1b\x1b[\[O]\d{0,2}[A-H~]|\x1b)?[^\x1b]*`)

	pasteStart, pasteEnd = []byte(ansi.BracketedPasteStart), []byte(ansi.BracketedPasteEnd)
	escape               = []byte{ansi.ESC}
)

// Read never fills p, since Bubble Tea would then hold the last key back until more came.
func (k *Keyboard) Read(p []byte) (int, error) {
	for {
		if len(k.pending) == 0 {
			k.pending = k.receive(nil)
		}
		switch sequence, text := report.Find(k.pending), leadingText(k.pending); {
		case len(k.pending) == 0:
			return 0, io.EOF
		case bytes.Equal(k.pending, escape), bytes.Equal(k.pending, []byte("\x1b\x1b")):
			if !k.continueEscape() {
				return copy(p, k.take(1)), nil
			}
		case unfinished().Match(k.pending), !utf8.FullRune(k.pending):
			more := k.receive(time.After(sequenceDelay))
			if more == nil {
				k.pending = nil
			}
			k.pending = append(k.pending, more...)
		case bytes.HasPrefix(k.pending, pasteStart):
			k.sendPaste()
		case sequence != nil:
			k.sendReport(k.take(len(sequence)))
		case len(text) >= minBurst:
			k.Send(BurstMsg(k.take(len(text))))
		default:
			whole := wholeCharacters(keys.Find(k.pending[:min(len(k.pending), len(p)-1)]))
			return copy(p, k.take(max(len(whole), 1))), nil
		}
	}
}

// receive returns nil at the timeout, and once the reading is done.
func (k *Keyboard) receive(timeout <-chan time.Time) []byte {
	select {
	case more := <-k.Input:
		return more
	case <-timeout:
	case <-k.Done:
	}
	return nil
}

func (k *Keyboard) take(n int) []byte {
	taken := k.pending[:n]
	k.pending = k.pending[n:]
	return taken
}

// continueEscape reports whether the rest of a sequence follows the pending Escape.
func (k *Keyboard) continueEscape() bool {
	more := k.receive(time.After(escapeDelay))
	k.pending = append(k.pending, more...)
	return more != nil && bytes.ContainsAny(more[:1], "[]OP")
}

func leadingText(input []byte) []byte {
	if end := bytes.IndexFunc(input, func(r rune) bool { return r < ' ' && r != '\n' || r == ansi.DEL }); end >= 0 {
		return input[:end]
	}
	return wholeCharacters(input)
}

// wholeCharacters drops a last character that lacks some of its bytes.
func wholeCharacters(input []byte) []byte {
	for i := max(len(input)-utf8.UTFMax+1, 0); i < len(input); i++ {
		if !utf8.FullRune(input[i:]) {
			return input[:i]
		}
	}
	return input
}

func (k *Keyboard) sendReport(sequence []byte) {
	switch match := background.FindSubmatch(sequence); {
	case string(sequence) == ansi.Focus:
		k.Send(tea.FocusMsg{})
	case string(sequence) == ansi.Blur:
		k.Send(tea.BlurMsg{})
	case match != nil:
		if colour := ansi.XParseColor(string(match[1])); colour != nil {
			k.Send(BackgroundMsg{Light: color.GrayModel.Convert(colour).(color.Gray).Y > 127})
		}
	}
}

func (k *Keyboard) sendPaste() {
	k.take(len(pasteStart))
	if text := k.takePaste(); len(text) > MaxPaste {
		k.Send(LargePasteMsg{})
	} else {
		k.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: bytes.Runes(text), Paste: true})
	}
}

// takePaste waits for the paste's end however slow the link is, as the rest must not be taken for
// keys. If the end is lost, Escape or Ctrl+C gets the person out. It keeps little more than MaxPaste.
func (k *Keyboard) takePaste() (text []byte) {
	for {
		last, rest, ended := bytes.Cut(k.pending, pasteEnd)
		if ended {
			k.pending = rest
			return append(text, last...)
		}
		// The bytes that stay pending may be the start of the end.
		if sure := k.take(max(len(k.pending)-len(pasteEnd), 0)); len(text) <= MaxPaste {
			text = append(text, sure...)
		}
		more := k.receive(nil)
		if bytes.Equal(more, escape) {
			more = append(more, k.receive(time.After(sequenceDelay))...)
		}
		if len(bytes.Trim(more, "\x1b\x03")) == 0 {
			text, k.pending = append(text, k.pending...), more
			return text
		}
		k.pending = append(k.pending, more...)
	}
}
