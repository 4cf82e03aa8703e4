package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/syntax"
	"director/tui/internal/ui"
)

const (
	// maxColouredRun is how many lines are read together. A string or a comment that crosses from one run to the next is misread.
	maxColouredRun = 400
	// maxColouredLine leaves minified code plain.
	maxColouredLine = 1000
)

// colour returns the commands that colour the code in some lines, unless that has been begun.
func (p *patch) colour(first, last int) tea.Cmd {
	var cmds []tea.Cmd
	for i := first; i <= last; i++ {
		if p.lines[i].isCode() && !p.lines[i].coloured {
			cmds = append(cmds, p.colourRun(p.runAround(i)))
		}
	}
	return tea.Batch(cmds...)
}

// runAround returns the part of a hunk that has a line.
func (p *patch) runAround(line int) []patchLine {
	first, end := line, line
	for p.lines[first-1].kind != hunkHeading {
		first--
	}
	first += (line - first) / maxColouredRun * maxColouredRun
	for end < min(first+maxColouredRun, len(p.lines)) && (p.lines[end].isCode() || p.lines[end].kind == remarkLine) {
		end++
	}
	return p.lines[first:end]
}

func (p *patch) colourRun(run []patchLine) tea.Cmd {
	for i := range run {
		run[i].coloured = true
	}
	path, lines := p.files[run[0].file].Path, slices.Clone(run)
	return func() tea.Msg {
		if slices.ContainsFunc(lines, func(l patchLine) bool { return l.kind == removedLine }) {
			colourSide(path, lines, removedLine)
		}
		colourSide(path, lines, addedLine)
		return ui.Callback(func() tea.Cmd {
			copy(run, lines)
			return nil
		})
	}
}

// colourSide reads the lines of the old file or of the new. The two together are no program.
func colourSide(path string, lines []patchLine, side lineKind) {
	var code []string
	var of []*patchLine
	for i, l := range lines {
		if (l.kind == side || l.kind == keptLine) && len(l.text) <= maxColouredLine {
			code, of = append(code, l.text), append(of, &lines[i])
		}
	}
	for i, pieces := range syntax.Pieces(path, code) {
		of[i].pieces = pieces
	}
}

// codeSpans is some bytes of a line of code, in its colours.
func codeSpans(t *ui.Theme, l patchLine, from, to int) (spans ui.Line) {
	inks := [...]ui.Ink{syntax.Plain: t.Text, syntax.Keyword: t.Keyword, syntax.Literal: t.Literal, syntax.Comment: t.Muted}
	ink := t.Text
	for _, piece := range l.pieces {
		if end := min(piece.Start, to); end > from {
			spans, from = append(spans, ink.Span(l.text[from:end])), end
		}
		if piece.Start < to {
			ink = inks[piece.Kind]
		}
	}
	return append(spans, ink.Span(l.text[from:to]))
}
