package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"director/internal/text"
)

// Span is text in one ink.
type Span struct {
	Ink  Ink
	Text string
}

// Gap returns a span of spaces.
func Gap(columns int) Span { return Span{Text: strings.Repeat(" ", max(columns, 0))} }

// Width is the number of columns that the span takes.
func (s Span) Width() int { return ansi.StringWidth(s.Text) }

// Line is spans side by side.
type Line []Span

// Width is the number of columns that the line takes.
func (l Line) Width() int {
	width := 0
	for _, s := range l {
		width += s.Width()
	}
	return width
}

// Add returns the line with one more span, after a separator unless it is the first. It skips an empty span.
func (l Line) Add(separator, next Span) Line {
	switch {
	case next.Text == "":
		return l
	case len(l) == 0:
		return Line{next}
	default:
		return append(slices.Clip(l), separator, next)
	}
}

// Join returns two lines as one, with a separator between them unless one is empty.
func Join(separator Span, first, second Line) Line {
	if len(first) == 0 || len(second) == 0 {
		return slices.Concat(first, second)
	}
	return slices.Concat(first, Line{separator}, second)
}

// FirstThatFits returns the first line that fits in the width, or else the last.
func FirstThatFits(width int, lines ...Line) Line {
	for _, l := range lines {
		if l.Width() <= width {
			return l
		}
	}
	return lines[len(lines)-1]
}

// Wrap breaks a span's text into lines of at most the given width.
func Wrap(s Span, width int) []Line {
	plain := strings.TrimSpace(strings.ReplaceAll(text.Plain(s.Text), "\t", "    "))
	if plain == "" {
		return nil
	}
	var lines []Line
	// ansi.Wrap makes a row too long where it breaks at a hyphen.
	for part := range strings.SplitSeq(plain, "\n") {
		for _, row := range WrapLine(Line{s.Ink.Span(strings.TrimRight(part, " "))}, max(width, 1), nil, nil) {
			lines = append(lines, Line{s.Ink.Span(row.String())})
		}
	}
	return lines
}

// Excerpt is like Wrap, but returns at most maxLines. It stays fast for text of any length.
func Excerpt(s Span, width, maxLines int) []Line {
	s.Text = text.Clip(s.Text, 2*max(width, 1)*max(maxLines, 1))
	lines := Wrap(s, width)
	if len(lines) <= maxLines {
		return lines
	}
	if maxLines <= 0 {
		return nil
	}
	lines[maxLines-1][0].Text += "…"
	return lines[:maxLines]
}
