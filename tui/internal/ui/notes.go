package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text"
	"director/internal/text/grid"
)

// notes is the text above a dialog's choices or field. The person may have to judge it, so none
// of it is cut: what does not fit scrolls, and the last row says how much there is.
type notes struct {
	// fromEnd shows the end first.
	fromEnd bool

	paragraphs []Span
	width      int
	// spaced has a blank line after each paragraph, and tight has none.
	spaced, tight []Line

	// fit sets these. scrolled counts the lines from where the notes open.
	lines          []Line
	rows, scrolled int
}

// fit gives the notes at most maxRows, and returns how many they take. The blank lines between
// the paragraphs stay only if all fits in spareRows.
func (n *notes) fit(paragraphs []Span, width, maxRows, spareRows int) int {
	if width != n.width || !slices.EqualFunc(paragraphs, n.paragraphs, func(a, b Span) bool { return a.Text == b.Text }) {
		n.paragraphs, n.width, n.spaced, n.tight = paragraphs, width, nil, nil
		for _, paragraph := range paragraphs {
			if lines := refoldText(paragraph, width); len(lines) > 0 {
				n.spaced, n.tight = append(append(n.spaced, lines...), nil), append(n.tight, lines...)
			}
		}
	}
	n.lines = n.spaced
	if len(n.spaced) > min(spareRows, maxRows) {
		n.lines = n.tight
	}
	n.rows = Clamp(len(n.lines), 0, maxRows)
	n.scrollBy(0)
	return n.rows
}

func refoldText(s Span, width int) (lines []Line) {
	plain := strings.Trim(strings.ReplaceAll(text.Plain(s.Text), "\t", "    "), "\n")
	if strings.TrimSpace(plain) == "" {
		return nil
	}
	for line := range strings.SplitSeq(plain, "\n") {
		lines = append(lines, Refold(Line{s.Ink.Span(line)}, max(width, 1))...)
	}
	return lines
}

func (n *notes) overflows() bool { return len(n.lines) > n.rows }

// shown is how many lines are in view.
func (n *notes) shown() int {
	if n.overflows() {
		return max(n.rows-1, 0)
	}
	return n.rows
}

func (n *notes) scrollBy(lines int) {
	if n.fromEnd {
		lines = -lines
	}
	n.scrolled = Clamp(n.scrolled+lines, 0, len(n.lines)-n.shown())
}

// press reports whether the key was one that scrolls. These cannot be rebound, as a field has a use for most others.
func (n *notes) press(msg tea.KeyMsg) bool {
	page := max(n.shown()-1, 1)
	switch msg.Type {
	case tea.KeyPgDown:
		n.scrollBy(page)
	case tea.KeyPgUp:
		n.scrollBy(-page)
	default:
		return false
	}
	return true
}

func (n *notes) draw(t *Theme, g grid.Grid) {
	above, below := n.scrolled, len(n.lines)-n.shown()-n.scrolled
	if n.fromEnd {
		above, below = below, above
	}
	g = WriteLines(g.Part(0, 0, g.Width(), n.rows), n.lines[above:above+n.shown()])
	switch {
	case above > 0 && below > 0:
		Write(g, t.Accent.Span(fmt.Sprintf("↑ %d ↓ %d", above, below)), t.Faint.Span(" pgup pgdown"))
	case above > 0:
		Write(g, t.Accent.Span(fmt.Sprintf("↑ %d more", above)), t.Faint.Span(" pgup"))
	case below > 0:
		Write(g, t.Accent.Span(fmt.Sprintf("↓ %d more", below)), t.Faint.Span(" pgdown"))
	}
}
