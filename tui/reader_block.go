package tui

import (
	"cmp"
	"slices"
	"strings"

	"director/internal/conversation"
	"director/tui/internal/ui"
)

// block is an entry as the reader shows it.
type block struct {
	conversation.Entry
	id       blockID
	unfolded bool
	// screen is a terminal's lines, in the one block of a program that keeps no log.
	screen []ui.Line

	// rows is nil until the block is laid out. matchRows is those in which a match begins.
	rows      []ui.Line
	matchRows []int
	// top is the number of its first row among those of all blocks.
	top int
}

// blockID names a block, however many come and go around it.
type blockID struct {
	position conversation.Position
	// nth tells the entries of one record apart.
	nth int
}

func (a blockID) compare(b blockID) int {
	return cmp.Or(cmp.Compare(a.position, b.position), cmp.Compare(a.nth, b.nth))
}

func screenBlock(lines []string) *block {
	b, plain := &block{}, make([]string, len(lines))
	for i, line := range lines {
		b.screen = append(b.screen, ui.Coloured(line))
		plain[i] = b.screen[i].String()
	}
	b.Text = strings.Join(plain, "\n")
	return b
}

// bottom is the number of the row after its last.
func (b *block) bottom() int { return b.top + len(b.rows) }

// blockStyle is all that a block's rows depend on, besides the block.
type blockStyle struct {
	ui.Theme
	width int
	// query is nil while nothing is searched for.
	query *conversation.Query
}

func (s *blockStyle) layOut(b *block) {
	var matches [][]int
	if s.query != nil && (b.Spoken() || b.screen != nil) {
		matches = s.query.Find(b.Text)
	}
	switch b.Kind {
	case conversation.Answer:
		b.rows = s.Markdown(b.Text, s.width, matches)
	case conversation.Prompt:
		b.rows = s.marked(s.Accent.Bold().Span("❯"), s.Mark(linesOf(s.Text.Bold().Span(b.Text)), matches))
	case conversation.Tool:
		b.rows = s.toolRows(b)
	case conversation.Error:
		b.rows = s.marked(s.Warning.Span("✕"), linesOf(s.Warning.Span(b.Text)))
	case "":
		b.rows = s.wrapped(s.Mark(b.screen, matches), nil, nil)
	default:
		b.rows = s.marked(s.Faint.Span("·"), linesOf(s.Faint.Span(b.Text)))
	}
	if len(b.rows) == 0 {
		b.rows = []ui.Line{nil}
	}
	if b.matchRows = nil; len(matches) > 0 {
		// A match may lie in marks that are not shown.
		if b.matchRows = ui.MatchRows(b.rows); len(b.matchRows) == 0 {
			b.matchRows = []int{0}
		}
	}
}

func (s *blockStyle) toolRows(b *block) []ui.Line {
	arrow, output := "▸", s.Muted
	if b.unfolded {
		arrow = "▾"
	}
	call := ui.Line{s.Faint.Span(arrow), ui.Gap(1), s.Muted.Span(b.Tool)}
	if b.Failed {
		call, output = append(call, ui.Gap(1), s.Warning.Span("failed")), s.Warning
	}
	rows := []ui.Line{call.Add(ui.Gap(1), s.Faint.Span(b.Text))}
	if !b.unfolded {
		return rows
	}
	bar := ui.Line{s.Rule.Span("│"), ui.Gap(1)}
	result := linesOf(output.Span(b.Output))
	if b.Output == "" {
		result = linesOf(s.Faint.Span("No output is logged."))
	}
	return slices.Concat(rows, s.wrapped(linesOf(s.Text.Span(b.Input)), bar, bar), s.wrapped(result, bar, bar))
}

// marked hangs lines from a sign.
func (s *blockStyle) marked(sign ui.Span, lines []ui.Line) []ui.Line {
	return s.wrapped(lines, ui.Line{sign, ui.Gap(1)}, ui.Line{ui.Gap(2)})
}

func (s *blockStyle) wrapped(lines []ui.Line, lead, hang ui.Line) (rows []ui.Line) {
	for _, l := range lines {
		rows, lead = append(rows, ui.WrapLine(l, s.width, lead, hang)...), hang
	}
	return rows
}

func linesOf(s ui.Span) (lines []ui.Line) {
	for line := range strings.Lines(s.Text) {
		lines = append(lines, ui.Line{s.Ink.Span(strings.TrimSuffix(line, "\n"))})
	}
	return lines
}
