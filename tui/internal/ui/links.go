package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text"
	"director/internal/text/grid"
)

const (
	linksWidth = 92
	// minLinkTableWidth is the least room in which a link takes one row.
	minLinkTableWidth = 56
)

// Link is an entry of Links. Those that follow each other with the same heading share it.
type Link struct {
	Heading            Span
	Name, Text, Remark string
	Follow             func() tea.Cmd
}

// Links is a dialog that lists things under headings, each of which leads somewhere.
type Links struct {
	Title string
	Links []Link
	// Note is shown below the links.
	Note Span

	theme  *Theme
	keys   Keys
	cursor int

	// Layout sets these.
	panel panel
	rows  []linkRow
	first int
}

// linkRow is a row of the dialog. Its link is -1 if it belongs to none.
type linkRow struct {
	link   int
	line   Line
	remark string
}

// NewLinks returns an empty list.
func (w Widgets) NewLinks(title string) *Links {
	return &Links{Title: title, theme: w.Theme, keys: w.Keys}
}

// Takes reports whether a key means anything to the list.
func (l *Links) Takes(msg tea.KeyMsg) bool {
	return l.keys.Is(msg, Confirm, Cancel, NextChoice, PreviousChoice, MoveDown, MoveUp)
}

// Press implements Dialog.
func (l *Links) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	switch {
	case l.keys.Is(msg, Confirm) && l.cursor < len(l.Links):
		return l.Links[l.cursor].Follow(), true
	case l.keys.Is(msg, NextChoice, MoveDown):
		l.move(1)
	case l.keys.Is(msg, PreviousChoice, MoveUp):
		l.move(-1)
	}
	return nil, false
}

func (l *Links) move(by int) { l.cursor = Clamp(l.cursor+by, 0, len(l.Links)-1) }

func (l *Links) handleMouse(mouse Mouse) (tea.Cmd, bool) {
	inside := l.panel.inside.Visible()
	if y := l.first + mouse.At.Y - inside.Min.Y; mouse.Click && mouse.At.In(inside) && y < len(l.rows) && l.rows[y].link >= 0 {
		return l.Links[l.rows[y].link].Follow(), true
	}
	l.move(mouse.Wheel)
	return nil, false
}

// Layout implements Dialog. It scrolls to the selected link.
func (l *Links) Layout(area grid.Grid) {
	width := panelTextWidth(area, linksWidth)
	l.move(0)
	if width >= minLinkTableWidth {
		l.rows = l.tableRows(width)
	} else {
		l.rows = l.stackedRows(width)
	}
	for i, line := range Wrap(l.Note, width) {
		if i == 0 && len(l.rows) > 0 {
			l.rows = append(l.rows, linkRow{link: -1})
		}
		l.rows = append(l.rows, linkRow{link: -1, line: line})
	}
	l.panel = placePanel(area, linksWidth, len(l.rows))
	top := max(slices.IndexFunc(l.rows, func(r linkRow) bool { return r.link == l.cursor }), 0)
	l.first = ScrollTo(l.first, max(top-1, 0), min(top+2, len(l.rows)-1), l.panel.inside.Height(), len(l.rows))
}

func (l *Links) startsHeading(i int) bool {
	return i == 0 || l.Links[i-1].Heading.Text != l.Links[i].Heading.Text
}

func (l *Links) tableRows(width int) []linkRow {
	headings, names := 0, 0
	var all []string
	for _, link := range l.Links {
		all = append(all, link.Name)
		headings, names = max(headings, link.Heading.Width()), max(names, min(Span{Text: link.Name}.Width(), width/4))
	}
	rows, known := make([]linkRow, len(l.Links)), text.NewNames(all)
	for i, link := range l.Links {
		heading, name := link.Heading, l.theme.Text.Bold().Span(known.Shorten(link.Name, names))
		if !l.startsHeading(i) {
			heading = Span{}
		}
		rows[i] = linkRow{i, Line{heading, Gap(headings + 2 - heading.Width()), name, Gap(names + 2 - name.Width()), l.theme.Muted.Span(link.Text)}, link.Remark}
	}
	return rows
}

func (l *Links) stackedRows(width int) []linkRow {
	var rows []linkRow
	for i, link := range l.Links {
		if l.startsHeading(i) {
			rows = append(rows, linkRow{link: -1, line: Line{link.Heading}})
		}
		rows = append(rows, linkRow{i, Line{l.theme.Text.Bold().Span(link.Name)}, link.Remark})
		for _, line := range Excerpt(l.theme.Muted.Span(link.Text), width-2, 2) {
			rows = append(rows, linkRow{link: i, line: append(Line{Gap(2)}, line...)})
		}
	}
	return rows
}

// Draw implements Dialog.
func (l *Links) Draw() {
	g := l.panel.inside
	l.panel.draw(l.theme, l.Title)
	for y := range min(g.Height(), len(l.rows)-l.first) {
		r := l.rows[l.first+y]
		Write(WriteRight(g.Row(y).Inset(1, 0), l.theme.Faint.Span(r.remark)), r.line...)
		if r.link == l.cursor {
			l.theme.Highlight(g.Row(y))
		}
	}
	l.theme.DrawScrollbar(g.After(g.Width()-1), l.first, len(l.rows))
}

// Hints implements Dialog.
func (l *Links) Hints() []Hint {
	if len(l.Links) == 0 {
		return []Hint{l.keys.Hint(Cancel, "close")}
	}
	return []Hint{l.keys.Hint(Confirm, "go there"), l.keys.Hint(Cancel, "close")}
}
