package ui

import (
	"slices"

	"github.com/charmbracelet/x/cellbuf"
)

// marker goes through a text from its start, and shows what a search has found in it.
type marker struct {
	theme *Theme
	// matches has the start and the end of each that lies ahead.
	matches [][]int
	at      int
}

// skip passes over text that is not shown.
func (m *marker) skip(bytes int) { m.at += bytes }

// add appends the next stretch of the text to a line.
func (m *marker) add(l Line, s Span) Line {
	for s.Text != "" {
		for len(m.matches) > 0 && m.matches[0][1] <= m.at {
			m.matches = m.matches[1:]
		}
		ink, n := s.Ink, len(s.Text)
		if len(m.matches) > 0 && m.matches[0][0] <= m.at {
			ink, n = matchInk(m.theme.Muted), min(n, m.matches[0][1]-m.at)
		} else if len(m.matches) > 0 {
			n = min(n, m.matches[0][0]-m.at)
		}
		l, s.Text, m.at = append(l, ink.Span(s.Text[:n])), s.Text[n:], m.at+n
	}
	return l
}

// matchInk is reversed, so that it shows without colours too.
func matchInk(ink Ink) Ink {
	ink.Style.Attrs |= cellbuf.ReverseAttr
	ink.match = true
	return ink
}

// Mark shows the matches in some lines. Each match is a start and an end in their text, with a newline after each line.
func (t *Theme) Mark(lines []Line, matches [][]int) []Line {
	m, marked := marker{theme: t, matches: matches}, make([]Line, len(lines))
	for i, l := range lines {
		for _, s := range l {
			marked[i] = m.add(marked[i], s)
		}
		m.skip(len("\n"))
	}
	return marked
}

// Emphasize makes a row's matches stand out from the others.
func (t *Theme) Emphasize(row Line) Line {
	row = slices.Clone(row)
	for i := range row {
		if row[i].Ink.match {
			row[i].Ink = matchInk(t.Warning)
		}
	}
	return row
}

// MatchRows lists the rows in which a match begins.
func MatchRows(rows []Line) (found []int) {
	inMatch := false
	for y, row := range rows {
		begins := false
		for _, s := range row {
			begins = begins || s.Ink.match && !inMatch
			// A match goes on over a row's indent.
			inMatch = s.Ink.match || inMatch && s == Gap(len(s.Text))
		}
		if begins {
			found = append(found, y)
		}
		inMatch = inMatch && len(row) > 0
	}
	return found
}
