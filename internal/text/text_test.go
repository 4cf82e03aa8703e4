package text

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestLine(t *testing.T) {
	for in, want := range map[string]string{
		"a\x1b[31m b\n\tc ":              "a b c",
		"\x1b]52;c;aGk=\acopy\x07\u009b": "copy",
		"right\u202eleft 名前 👩‍💻":         "rightleft 名前 👩‍💻",
		"bad\xffbyte":                    "bad\uFFFDbyte",
	} {
		if got := Line(in); got != want {
			t.Errorf("Line(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestClipCountsCharacters(t *testing.T) {
	if got := Clip("名前名前", 4) + Clip("名前名前名", 4); got != "名前名前名前名…" {
		t.Error(got)
	}
}

func TestScreenLinesStandAlone(t *testing.T) {
	got := Screen([]string{"a\x1b[41mb", "c\x1b[49md\x1b]8;;http://x\x1b\\e", "", "\x0elqk\x0fq\x1b[2J", "\x1b[1m", ""})
	want := []string{"a\x1b[41mb\x1b[m", "\x1b[41mc\x1b[mde", "", "┌─┐q"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzScreen(f *testing.F) {
	f.Add("a\x1b[38;2;1;2;3mb\x1b]0;t\a\nc\x1bP\x0e")
	f.Add("\x1b[" + strings.Repeat("1;", 100) + "m\x1b[38;5m\x1b[4:9mx")
	colour := regexp.MustCompile("\x1b\\[[0-9;:]*m")
	f.Fuzz(func(t *testing.T, captured string) {
		for _, line := range Screen(strings.Split(captured, "\n")) {
			if colours := colour.FindAllString(line, -1); colours != nil && colours[len(colours)-1] != "\x1b[m" {
				t.Fatalf("%q leaves a colour open", line)
			}
			rest := strings.ReplaceAll(colour.ReplaceAllString(line, ""), "\t", "")
			if strings.ContainsFunc(rest, unicode.IsControl) || !utf8.ValidString(rest) {
				t.Fatalf("%q is more than text and colour", line)
			}
		}
	})
}
