package tty

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// read gives a keyboard the pieces, with a pause after each. It lists the keys and messages that come out.
func read(t *testing.T, pause time.Duration, pieces ...string) (got []string) {
	synctest.Test(t, func(*testing.T) {
		input, done := make(chan []byte), make(chan struct{})
		go func() {
			defer close(done)
			for _, piece := range pieces {
				input <- []byte(piece)
				time.Sleep(pause)
			}
			time.Sleep(time.Minute)
		}()
		keyboard := &Keyboard{Input: input, Done: done, Send: func(msg tea.Msg) {
			got = append(got, fmt.Sprintf("%T %v", msg, msg))
		}}
		for buffer := make([]byte, 256); ; {
			n, err := keyboard.Read(buffer)
			if err != nil {
				return
			}
			got = append(got, string(buffer[:n]))
		}
	})
	return got
}

func TestInputMeansTheSameWhereverItIsCut(t *testing.T) {
	for input, want := range map[string]string{
		"\x1b[A": "\x1b[A", "\x1bOP": "\x1bOP", "\x1b[1;3D": "\x1b[1;3D", "\x1b[<35;10;4M": "\x1b[<35;10;4M", "漢": "漢",
		"\x1b]11;rgb:ffff/ffff/f0f0\x1b\\": "tty.BackgroundMsg {true}",
		"\x1b]11;rgb:10/10/20\a":           "tty.BackgroundMsg {false}",
		"\x1b[O":                           "tea.BlurMsg {}",
		"\x1b]10;rgb:00/00/00\x1b\\":       "",
		"\x1bP>|tmux 3.3a\x1b\\":           "",
		"\x1b[200~q\x1b[Ix\r\x1b[201~":     "tea.KeyMsg [q\x1b[Ix\r]",
	} {
		for cut := 1; cut < len(input); cut++ {
			got := strings.Join(read(t, escapeDelay/2, "j"+input[:cut], input[cut:]+"k"), "|")
			if strings.ReplaceAll(got, "|", "") != "j"+want+"k" || !strings.Contains(got, want) {
				t.Errorf("%q cut at %d gave %q", input, cut, got)
			}
		}
	}
}

func TestKeyboard(t *testing.T) {
	long := strings.Repeat("a b ", minBurst)
	for name, c := range map[string]struct {
		pause        time.Duration
		pieces, want []string
	}{
		"Escape, and soon a letter": {time.Millisecond, []string{"\x1b", "j"}, []string{"\x1b", "j"}},
		"Alt and a letter":          {0, []string{"\x1bj"}, []string{"\x1bj"}},
		"Alt as a second Escape":    {0, []string{"\x1b\x1b[D"}, []string{"\x1b\x1b[D"}},
		"a sequence with no end":    {time.Second, []string{"\x1b[1;", "j"}, []string{"j"}},
		"a slow paste":              {time.Hour, []string{"\x1b[200~a", "q", "\x1b[201~"}, []string{"tea.KeyMsg [aq]"}},
		"a paste with no end":       {time.Second, []string{"\x1b[200~a", "\x1b", "j"}, []string{"tea.KeyMsg [a]", "\x1b", "j"}},
		"a paste that is too large": {0, []string{"\x1b[200~", strings.Repeat("q", MaxPaste), "q", "\x1b[201~j"}, []string{"tty.LargePasteMsg {}", "j"}},
		"much text at once":         {0, []string{long + "\r"}, []string{"tty.BurstMsg " + long, "\r"}},
	} {
		if got := read(t, c.pause, c.pieces...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %.80q", name, got)
		}
	}
}
