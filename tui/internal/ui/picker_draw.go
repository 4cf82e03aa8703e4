package ui

import (
	"slices"

	"director/internal/text/grid"
)

const (
	// minChoiceRows is the room that long notes must leave for the choices.
	minChoiceRows = 4
	maxChoiceRows = 12
	// minRemarkWidth is the least of a remark that is worth showing.
	minRemarkWidth = 12
)

// pickerLayout is where Layout put the parts of a picker.
type pickerLayout struct {
	panel panel
	// queryRule is the line below the query, and list the area of the choices.
	queryRule, list     grid.Grid
	choices             []placedChoice
	firstRow, totalRows int
}

type placedChoice struct {
	label  []Line
	remark Span
	// remarkRoom is the width that the label leaves to the remark. Without any, the remark gets what is left over.
	remarkRoom int
	area       grid.Grid
}

// Layout implements Dialog. It scrolls to the selected choice.
func (p *Picker) Layout(area grid.Grid) {
	l, matches, width := &p.placed, p.matches(), panelTextWidth(area, dialogWidth)
	if i := slices.IndexFunc(matches, func(c Choice) bool { return c.ID == p.followed }); i >= 0 && p.followed != "" {
		p.Cursor = i
	}
	p.Cursor = min(p.Cursor, max(len(matches)-1, 0))
	l.choices = make([]placedChoice, len(matches))
	tops := make([]int, len(matches)+1)
	for i, c := range matches {
		l.choices[i] = p.place(c, width, i == p.Cursor)
		tops[i+1] = tops[i] + len(l.choices[i].label)
	}
	l.totalRows = tops[len(matches)]

	queryRows := 2
	if p.isMenu() {
		queryRows = 0
	}
	room := area.Height() - 2 - queryRows
	choiceRows := Clamp(l.totalRows, 1, Clamp(room/2, minChoiceRows, maxChoiceRows))
	noteRows := p.notes.fit(append(slices.Clip(p.Notes), p.checkboxNote()), width, room-choiceRows, room-min(l.totalRows, maxChoiceRows))
	l.panel = placePanel(area, dialogWidth, noteRows+queryRows+Clamp(l.totalRows, 1, maxChoiceRows))
	belowNotes := l.panel.inside.Below(noteRows)
	if !p.isMenu() {
		p.query.Layout(belowNotes.Row(0).Inset(1, 0), true)
		l.queryRule = belowNotes.Row(1)
	}
	l.list = belowNotes.Below(queryRows)

	selected := max(p.Cursor, 0)
	l.firstRow = ScrollTo(l.firstRow, tops[selected], tops[min(selected+1, len(matches))]-1, l.list.Height(), l.totalRows)
	for i, c := range l.choices {
		l.choices[i].area = l.list.Part(0, tops[i]-l.firstRow, l.list.Width(), len(c.label))
	}
}

func (p *Picker) checkboxNote() Span {
	switch {
	case p.Checkbox == nil:
		return Span{}
	case p.Checkbox.On:
		return p.theme.Accent.Span("[x] " + p.Checkbox.Label)
	default:
		return p.theme.Muted.Span("[ ] " + p.Checkbox.Label)
	}
}

// place wraps a long label in a menu, so that nobody agrees to half a sentence. A search wraps only the selected one.
func (p *Picker) place(c Choice, width int, selected bool) placedChoice {
	placed := placedChoice{remark: c.Remark}
	if w := c.Remark.Width(); !p.isMenu() && w > 0 && w <= width/3 {
		placed.remarkRoom = w + 2
	}
	prefix := Line{}.Add(Gap(0), p.theme.Accent.Bold().Span(c.Key)).Add(Gap(1), c.Mark)
	if len(prefix) > 0 {
		prefix = append(prefix, Gap(1))
	}
	label, room := p.theme.Text.Span(c.Label), width-prefix.Width()-placed.remarkRoom
	if c.WhyNot != "" {
		label.Ink = p.theme.Faint
	}
	placed.label = []Line{{label}}
	if (p.isMenu() || selected) && label.Width() > room {
		if wrapped := Wrap(label, room); len(wrapped) > 0 {
			placed.label = wrapped
		}
	}
	placed.label = append(placed.label, Wrap(p.theme.Muted.Span(c.Detail), room)...)
	if selected && c.WhyNot != "" {
		placed.label = append(placed.label, Wrap(p.theme.Warning.Span(c.WhyNot), room)...)
	}
	for i, l := range placed.label {
		placed.label[i] = slices.Concat(prefix, l)
		prefix = Line{Gap(prefix.Width())}
	}
	return placed
}

// Draw implements Dialog.
func (p *Picker) Draw() {
	l := p.placed
	l.panel.draw(p.theme, p.Title)
	p.notes.draw(p.theme, l.panel.inside.Inset(1, 0))
	if !p.isMenu() {
		p.query.Draw()
		l.queryRule.Fill(p.theme.Rule.Style, "─")
		if len(l.choices) == 0 && p.query.Value() != "" {
			Write(l.list.Inset(1, 0), p.theme.Faint.Span("Nothing matches"))
		}
	}
	for i, c := range l.choices {
		if !c.area.Visible().Empty() {
			c.draw(p.theme, i == p.Cursor)
		}
	}
	p.theme.DrawScrollbar(l.list.After(l.list.Width()-1), l.firstRow, l.totalRows)
}

func (c placedChoice) draw(t *Theme, selected bool) {
	g, last := c.area.Inset(1, 0), len(c.label)-1
	WriteLines(g.Part(0, 0, g.Width()-c.remarkRoom, g.Height()), c.label)
	rest := g.Row(last).After(c.label[last].Width() + 2)
	if c.remarkRoom > 0 {
		rest = g.Row(0)
	}
	if width := c.remark.Width(); rest.Width() >= min(width, minRemarkWidth) {
		Write(rest.After(max(rest.Width()-width, 0)), c.remark)
	}
	if selected {
		for y := range c.label {
			t.Highlight(c.area.Row(y))
		}
	}
}
