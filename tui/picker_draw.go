package tui

import (
	"slices"

	"director/internal/text/grid"
)

func (p *picker) draw(area grid.Grid) {
	matches, width := p.matches(), innerWidth(area, dialogWidth)
	p.cursor = min(p.cursor, max(len(matches)-1, 0))
	labels, tops := make([][]line, len(matches)), make([]int, len(matches)+1)
	for i, c := range matches {
		labels[i] = p.label(c, width)
		tops[i+1] = tops[i] + len(labels[i])
	}
	total, searchRows := tops[len(matches)], 0
	if p.query != nil {
		searchRows = 2
	}
	notes := p.noteLines(width, area.Height()-2-searchRows-clamp(total, 1, minChoices), area.Height()-2-searchRows-min(total, maxChoices))
	g := p.panel(area, p.title, dialogWidth, len(notes)+searchRows+clamp(total, 1, maxChoices))
	writeLines(g.Inset(1, 0), notes)
	g = g.Below(len(notes))
	if p.query != nil {
		p.query.draw(g.Row(0).Inset(1, 0), true)
		g.Row(1).Fill(p.Rule.style, "─")
		if g = g.Below(searchRows); total == 0 && p.query.Value() != "" {
			write(g.Inset(1, 0), p.Faint.of("Nothing matches"))
		}
	}
	at := max(p.cursor, 0)
	p.first, p.areas = reveal(p.first, tops[at], tops[min(at+1, len(matches))]-1, g.Height(), total), p.areas[:0]
	for i, c := range matches {
		part := g.Part(0, tops[i]-p.first, g.Width(), len(labels[i]))
		if p.areas = append(p.areas, part.Visible()); !part.Visible().Empty() {
			p.drawChoice(part, labels[i], c.remark, i == p.cursor)
		}
	}
	p.scrollbar(g.After(g.Width()-1), p.first, total)
}

// noteLines has gaps between the notes only if there are rows to spare, and never more lines than room.
func (p *picker) noteLines(width, room, spare int) []line {
	var lines []line
	for _, note := range append(slices.Clip(p.notes), p.optionNote()) {
		if paragraph := excerpt(note, width, room); len(paragraph) > 0 {
			lines = append(append(lines, paragraph...), nil)
		}
	}
	if len(lines) > spare {
		lines = slices.DeleteFunc(lines, func(l line) bool { return l == nil })
	}
	if len(lines) > room {
		if lines = lines[:max(room, 0)]; room > 0 {
			lines[room-1] = append(lines[room-1], p.Warning.of("…"))
		}
	}
	return lines
}

// label is wrapped in a menu, so that nobody agrees to half a sentence.
func (p *picker) label(c choice, width int) []line {
	lead := line{}.and(gap(0), p.Accent.bold().of(c.key)).and(gap(1), c.mark)
	if len(lead) > 0 {
		lead = append(lead, gap(1))
	}
	lines := []line{{p.Text.of(c.label)}}
	if p.query == nil && lines[0].width() > width-lead.width() {
		if wrapped := wrap(lines[0][0], width-lead.width()); len(wrapped) > 0 {
			lines = wrapped
		}
	}
	for i := range lines {
		lines[i], lead = slices.Concat(lead, lines[i]), line{gap(lead.width())}
	}
	return lines
}

func (p *picker) drawChoice(area grid.Grid, label []line, remark span, selected bool) {
	g, last := area.Inset(1, 0), len(label)-1
	writeLines(g, label)
	rest := g.Row(last).After(label[last].width() + 2)
	if width := (line{remark}).width(); rest.Width() >= min(width, minRemark) {
		write(rest.After(max(rest.Width()-width, 0)), remark)
	}
	for y := range label {
		if selected {
			p.highlight(area.Row(y))
		}
	}
}

func (p *picker) optionNote() span {
	switch {
	case p.option == nil:
		return span{}
	case p.option.on:
		return p.Accent.of("[x] " + p.option.label)
	default:
		return p.Muted.of("[ ] " + p.option.label)
	}
}
