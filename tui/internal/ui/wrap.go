package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// String is the line's text.
func (l Line) String() string {
	var all strings.Builder
	for _, s := range l {
		all.WriteString(s.Text)
	}
	return all.String()
}

// take removes the first bytes of the line's text, and returns them in their inks.
func (l *Line) take(bytes int) (taken Line) {
	for bytes > 0 && len(*l) > 0 {
		first := &(*l)[0]
		n := min(bytes, len(first.Text))
		taken, bytes = append(taken, first.Ink.Span(first.Text[:n])), bytes-n
		if first.Text = first.Text[n:]; first.Text == "" {
			*l = (*l)[1:]
		}
	}
	return taken
}

// WrapLine breaks a line between words, and keeps its inks. The first row begins with lead, and each other with hang.
func WrapLine(l Line, width int, lead, hang Line) (rows []Line) {
	l = slices.Clone(l)
	for i := range l {
		l[i].Text = strings.ReplaceAll(l[i].Text, "\t", "    ")
	}
	for rest := l.String(); rest != "" || rows == nil; lead = hang {
		end := rowEnd(rest, width-lead.Width())
		rows = append(rows, slices.Concat(lead, l.take(end)))
		next := strings.TrimLeft(rest[end:], " ")
		l.take(len(rest) - end - len(next))
		rest = next
	}
	return rows
}

// rowEnd is how many bytes of the text go on one row. That is at least one character, however narrow the row.
func rowEnd(text string, width int) int {
	wordEnd := 0
	for at := 0; at < len(text); {
		_, columns, size, _ := ansi.DecodeSequence(text[at:], ansi.NormalState, nil)
		// Scripts with wide characters have no spaces, and break anywhere.
		if at > 0 && text[at-1] != ' ' && text[at] == ' ' || columns > 1 {
			wordEnd = at
		}
		if width -= columns; width < 0 && at > 0 {
			if wordEnd > 0 {
				return wordEnd
			}
			return at
		}
		at += max(size, 1)
	}
	return len(text)
}
