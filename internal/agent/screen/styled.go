package screen

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// style is as much of a cell's look as tells a placeholder from a draft, and the selected option
// from the others. There is one for each byte of a screen, so it is small and holds no pointer.
type style struct {
	bold, faint, reverse, tinted bool
	// background is a checksum of the colour, or 0 for none.
	background uint32
}

// styled is text with the style of each of its bytes.
type styled struct {
	text   string
	styles []style
}

func (s styled) slice(from, to int) styled { return styled{s.text[from:to], s.styles[from:to]} }

func (s styled) from(at int) styled { return s.slice(at, len(s.text)) }

func (s styled) leftOf(column int) styled {
	return s.slice(0, min(len(ansi.Truncate(s.text, column, "")), len(s.text)))
}

func (s styled) trimRight() styled { return s.slice(0, len(strings.TrimRight(s.text, " "))) }

// faint reports whether all the text is faint, but for a cursor drawn on it.
func (s styled) faint() bool {
	seen := false
	for i, look := range s.styles {
		if s.text[i] > ' ' && !look.faint && !look.reverse {
			return false
		}
		seen = seen || look.faint
	}
	return seen
}

// tinted reports whether all the text has a colour, but for a cursor drawn on its first character.
func (s styled) tinted() bool {
	_, first := utf8.DecodeRuneInString(s.text)
	for i := first; i < len(s.text); i++ {
		if s.text[i] > ' ' && !s.styles[i].tinted {
			return false
		}
	}
	return len(s.text) > first
}

// boldAt reports whether a match of p starts in bold. Text that has lost its colour may have.
func (s styled) boldAt(p Pattern) bool {
	plain := !slices.ContainsFunc(s.styles, func(look style) bool { return look != style{} })
	return slices.ContainsFunc(p.all(s.text), func(match []int) bool {
		return plain || match[0] < len(s.styles) && s.styles[match[0]].bold
	})
}

// blank puts a space for each character that p matches.
func (s styled) blank(p Pattern) styled {
	var text []byte
	var styles []style
	done := 0
	for _, match := range p.all(s.text) {
		text = append(text, s.text[done:match[0]]...)
		styles = append(styles, s.styles[done:match[0]]...)
		for range s.text[match[0]:match[1]] {
			text = append(text, ' ')
			styles = append(styles, style{})
		}
		done = match[1]
	}
	return styled{string(text) + s.text[done:], append(styles, s.styles[done:]...)}.trimRight()
}

func join(lines []styled) styled {
	size := len(lines)
	for _, line := range lines {
		size += len(line.text)
	}
	var text strings.Builder
	text.Grow(size)
	styles := make([]style, 0, size)
	for i, line := range lines {
		if i > 0 {
			text.WriteByte('\n')
			styles = append(styles, style{})
		}
		text.WriteString(line.text)
		styles = append(styles, line.styles...)
	}
	return styled{text.String(), styles}
}

// parse separates text from colour, and drops the blanks at the right and the bottom. Colours
// carry over from line to line, as they do in a capture.
func parse(raw []string) []styled {
	lines := make([]styled, 0, len(raw))
	var pen style
	for _, rest := range raw {
		var text strings.Builder
		text.Grow(len(rest))
		styles := make([]style, 0, len(rest))
		for rest != "" {
			plain, _, _ := strings.Cut(rest, "\x1b")
			rest = rest[len(plain):]
			plain = strings.TrimSuffix(plain, "\r")
			text.WriteString(plain)
			for range len(plain) {
				styles = append(styles, pen)
			}
			sequence, _, n, _ := ansi.DecodeSequence(rest, ansi.NormalState, nil)
			rest = rest[min(max(n, 1), len(rest)):]
			if params, ok := strings.CutPrefix(sequence, "\x1b["); ok && strings.HasSuffix(params, "m") {
				pen.apply(strings.Split(strings.TrimSuffix(params, "m"), ";"))
			}
		}
		lines = append(lines, styled{text.String(), styles}.trimRight())
	}
	return trimBottom(lines)
}

func trimBottom(lines []styled) []styled {
	for len(lines) > 0 && lines[len(lines)-1].text == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func (s *style) apply(params []string) {
	for len(params) > 0 {
		first, _, _ := strings.Cut(params[0], ":")
		code, _ := strconv.Atoi(first)
		used := 1
		if slices.Contains([]string{"38", "48", "58"}, params[0]) && len(params) > 1 {
			used = 3
			if params[1] == "2" {
				used = 5
			}
			used = min(used, len(params))
		}
		switch {
		case code == 0:
			*s = style{}
		case code == 1:
			s.bold = true
		case code == 2:
			s.faint = true
		case code == 22:
			s.bold, s.faint = false, false
		case code == 7 || code == 27:
			s.reverse = code == 7
		case code/10 == 3 || code/10 == 9:
			s.tinted = code != 39
		case code == 49:
			s.background = 0
		case code/10 == 4 || code/10 == 10:
			s.background = crc32.ChecksumIEEE([]byte(strings.Join(params[:used], ";")))
		}
		params = params[used:]
	}
}
