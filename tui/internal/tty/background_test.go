package tty

import (
	"os"
	"slices"
	"testing"
)

func TestAnAnswerIsNeverTakenForKeys(t *testing.T) {
	for name, c := range map[string]struct {
		reads []string
		light []bool
	}{
		"light, among keys": {[]string{"j\x1b]11;rgb:ffff/ffff/f0f0\x1b\\k"}, []bool{true}},
		"dark, with a bell": {[]string{"jk\x1b]11;rgb:10/10/20\a"}, []bool{false}},
		"split by the link": {[]string{"j\x1b]11;rgb:ff", "ff/ffff/ffff\x1b", "\\k"}, []bool{true}},
		"no answer":         {[]string{"j", "k"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r, w, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			defer w.Close()
			var light []bool
			keyboard := &Keyboard{File: r, Background: func(l bool) { light = append(light, l) }}
			keys, buffer := "", make([]byte, 256)
			for _, read := range c.reads {
				if _, err := w.WriteString(read); err != nil {
					t.Fatal(err)
				}
				n, err := keyboard.Read(buffer)
				if err != nil {
					t.Fatal(err)
				}
				keys += string(buffer[:n])
			}
			if keys != "jk" || !slices.Equal(light, c.light) {
				t.Errorf("got keys %q and answers %v", keys, light)
			}
		})
	}
}
