package grid

import (
	"flag"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

// TestMain fixes the seed. Give -rapid.seed for other cases.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func TestPut(t *testing.T) {
	for name, c := range map[string]struct {
		x          int
		text, want string
	}{
		"clipped on the right":           {2, "abcdef", "|..abcd|"},
		"clipped on the left":            {-2, "abcd", "|cd....|"},
		"a wide character at the edge":   {3, "ab漢", "|...ab |"},
		"wide characters":                {0, "漢😀", "|漢😀..|"},
		"an accent stays on its letter":  {0, "e\u0301x", "|e\u0301x....|"},
		"control characters are dropped": {0, "a\r\a\x1b[2J\x1b]0;title\ab\u202e", "|ab....|"},
		"a colour with many parameters":  {0, "\x1b[" + strings.Repeat("1;", 200) + "mab", "|ab....|"},
	} {
		t.Run(name, func(t *testing.T) {
			g := Parse("|......|", 8, 1)
			g.Inset(1, 0).Put(c.x, 0, Style{}, c.text)
			if got := g.String(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestCoveringHalfOfAWideCharacterBlanksTheOtherHalf(t *testing.T) {
	g := Parse("漢字漢|", 7, 1)
	g.Part(1, 0, 4, 1).Fill(Style{}, "-")
	if got, want := g.String(), " ---- |"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUnclosedColourEndsWithItsText(t *testing.T) {
	g := New(4, 1)
	g.Put(g.Put(0, 0, Style{}, "a\x1b[41mb"), 0, Style{}, "c")
	if g.At(0, 0).Style.Bg != nil || g.At(1, 0).Style.Bg != ansi.Red || g.At(2, 0).Style.Bg != nil {
		t.Errorf("only b should be red: %v", g.cells)
	}
}

func TestEncodeFitsTheTerminal(t *testing.T) {
	g := Parse("\x1b[1;38;2;239;68;68m●", 1, 1)
	for want, e := range map[string]Encoder{
		"\x1b[1;38;2;239;68;68m●": {Colours: colorprofile.TrueColor},
		"\x1b[1;38;5;203m●":       {Colours: colorprofile.ANSI256},
		"\x1b[1m!":                {Colours: colorprofile.ASCII, StandIns: map[string]string{"●": "!"}},
	} {
		if got := e.Encode(g)[0]; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestEveryRowIsAsWideAsTheScreen(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "漢", "😀", "👩‍👩‍👧", "e\u0301", "\x1b[44m", "\t", "\x1b", "\xff"})
	small := rapid.IntRange(-4, 12)
	rapid.Check(t, func(t *rapid.T) {
		g := New(9, 1)
		g.Fill(Style{}, ".")
		for range 5 {
			part := g.Part(small.Draw(t, "x"), 0, small.Draw(t, "width"), 1)
			part.Put(small.Draw(t, "column"), 0, Style{}, strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""))
		}
		width := 0
		for _, cell := range g.cells {
			width += ansi.StringWidth(cell.Text)
		}
		if width != 9 {
			t.Fatalf("%q is %d wide", g, width)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("a\x1b[38;2;1;2;3m名前👩‍💻\x1b]0;t\a\n\x1b[" + strings.Repeat("1;", 40) + "mb\te\u0301")
	f.Fuzz(func(t *testing.T, text string) {
		if drawn := strings.ReplaceAll(Parse(text, 7, 3).String(), "\n", ""); strings.ContainsFunc(drawn, unicode.IsControl) {
			t.Fatalf("%q was drawn", drawn)
		}
	})
}
