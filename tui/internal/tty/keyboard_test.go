package tty

import (
	"os"
	"slices"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func TestAReportIsNeverTakenForKeys(t *testing.T) {
	light := []tea.Msg{BackgroundMsg{Light: true}}
	for name, c := range map[string]struct {
		reads, keys []string
		sent        []tea.Msg
	}{
		"light, among keys":    {[]string{"j\x1b]11;rgb:ffff/ffff/f0f0\x1b\\k"}, []string{"jk"}, light},
		"dark, with a bell":    {[]string{"\x1b]11;rgb:10/10/20\a"}, []string{""}, []tea.Msg{BackgroundMsg{}}},
		"a colour in pieces":   {[]string{"j\x1b]11;rgb:ff", "ff/ffff/ffff\x1b", "\\k"}, []string{"j", "", "k"}, light},
		"focus, among keys":    {[]string{"\x1b[Oj\x1b[I"}, []string{"j"}, []tea.Msg{tea.BlurMsg{}, tea.FocusMsg{}}},
		"the mouse, in pieces": {[]string{"\x1b[<35;1", "0;4M"}, []string{"", "\x1b[<35;10;4M"}, nil},
		"escape":               {[]string{"\x1b", "\x1b[A"}, []string{"\x1b", "\x1b[A"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r, w, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			defer w.Close()
			var sent []tea.Msg
			var keys []string
			keyboard, buffer := &Keyboard{File: r, Send: func(msg tea.Msg) { sent = append(sent, msg) }}, make([]byte, 256)
			for _, read := range c.reads {
				if _, err := w.WriteString(read); err != nil {
					t.Fatal(err)
				}
				n, err := keyboard.Read(buffer)
				if err != nil {
					t.Fatal(err)
				}
				keys = append(keys, string(buffer[:n]))
			}
			if !slices.Equal(keys, c.keys) || !slices.Equal(sent, c.sent) {
				t.Errorf("got the keys %q and the messages %v", keys, sent)
			}
		})
	}
}
