package ui

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// minFiller is the shortest run of one character that is taken for a rule or for padding.
	minFiller = 8
	// keptFiller is what stays of such a run.
	keptFiller = 2
	// borders are the sides of the boxes that agents draw.
	borders = "│┃║▌▐"
)

// Refold fits a line that was laid out for a wider screen, and loses none of its words. Rules and
// padding shrink first. Then it wraps, and each row has the line's own indent and left border.
func Refold(l Line, width int) []Line {
	l = l.without(len(strings.TrimRight(l.String(), " ")), len(l.String()))
	for excess := l.Width() - width; excess > 0; excess = l.Width() - width {
		start, size, count := longestFiller(l.String())
		if count < minFiller {
			return wrapInsideBorder(l, width)
		}
		l = l.without(start, start+size*min(excess, count-keptFiller))
	}
	return []Line{l}
}

func wrapInsideBorder(l Line, width int) []Line {
	all := l.String()
	words := strings.TrimLeft(all, " "+borders)
	margin := all[:len(all)-len(words)]
	if last, size := utf8.DecodeLastRuneInString(words); strings.ContainsRune(borders, last) {
		l = l.without(len(strings.TrimRight(all[:len(all)-size], " ")), len(all))
	}
	l = slices.Clone(l)
	lead := l.take(len(margin))
	if lead.Width() > width/3 {
		lead = nil
	}
	return WrapLine(l, width, lead, lead)
}

// longestFiller finds the longest run of spaces or of one character of a rule: its first byte, its character's size and its length.
func longestFiller(text string) (start, size, count int) {
	var previous rune
	runStart, run := 0, 0
	for at, r := range text {
		if r != previous {
			previous, runStart, run = r, at, 0
		}
		// U+2500 to U+259F are lines and blocks.
		if run++; run > count && (strings.ContainsRune(" -=_", r) || r >= '\u2500' && r <= '\u259f') {
			start, size, count = runStart, utf8.RuneLen(r), run
		}
	}
	return start, size, count
}

// without returns the line less some bytes of its text.
func (l Line) without(from, to int) Line {
	rest := slices.Clone(l)
	kept := rest.take(from)
	rest.take(to - from)
	return append(kept, rest...)
}
