package tui

import (
	"slices"

	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	minCardWidth = 48
	maxCardWidth = 76
)

// fleetMap shows the outline as a card for each group, in columns.
type fleetMap struct {
	theme   *ui.Theme
	outline *outline
	scroller

	// layout sets these.
	area  grid.Grid
	cards cardColumns
	// placedFor is what the cards were placed for. Most keys change none of it.
	placedFor cardsInput
}

type cardsInput struct {
	// first stands for all groups, since the outline makes them anew together.
	first *group
	width int
	theme ui.Theme
}

func (f *fleetMap) allowsDetail() bool { return false }

func (f *fleetMap) legend(width int) []ui.Line { return attentionLegend(f.theme, width) }

func (f *fleetMap) layout(a areas) {
	f.area = a.list
	input := cardsInput{width: a.list.Width(), theme: *f.theme}
	if len(f.outline.groups) > 0 {
		input.first = f.outline.groups[0]
	}
	if input != f.placedFor {
		f.cards, f.placedFor = placeCards(f.theme, f.outline, input.width), input
	}
	selected := f.outline.selected()
	from, to := f.cards.linesToShow(selected, f.area.Height())
	f.keepVisible(selected.id(), from, to, f.area.Height(), f.cards.height)
}

// visibleCards yields each card that is on the screen, with its area.
func (f *fleetMap) visibleCards(yield func(card, grid.Grid) bool) {
	for _, c := range f.cards.all {
		area := f.area.Part(1+c.column*(f.cards.cardWidth+1), c.top-f.first, f.cards.cardWidth, c.height())
		if !area.Visible().Empty() && !yield(c, area) {
			return
		}
	}
}

func (f *fleetMap) zones() []zone {
	var zones []zone
	for c, area := range f.visibleCards {
		zones = append(zones, c.zones(area)...)
	}
	return zones
}

func (f *fleetMap) draw(rd renderer) {
	for c, area := range f.visibleCards {
		c.draw(rd, area, f.outline.selected())
	}
	rd.DrawScrollbar(f.area.After(f.area.Width()-1), f.first, f.cards.height)
}

// groupBeside returns the group of the nearest card in the next column. It places the cards again,
// because an earlier key of the same read may have changed them since the last layout.
func (f *fleetMap) groupBeside(by, width int) *group {
	cards := placeCards(f.theme, f.outline, width)
	if cards.columns == 1 {
		return f.outline.adjacentGroup(by)
	}
	from := cards.of(f.outline.selected().group)
	nearest := from
	for _, c := range cards.all {
		if c.column == from.column+by && c.top <= from.top+1 {
			nearest = c
		}
	}
	return nearest.group
}

// cardColumns is the cards with their places.
type cardColumns struct {
	all                        []card
	columns, cardWidth, height int
}

// placeCards puts each card in the column that is shortest so far.
func placeCards(t *ui.Theme, o *outline, width int) cardColumns {
	groups := o.groups
	columns := ui.Clamp(width/(minCardWidth+figureColumns{cost: o.board.figures.cost}.width()+1), 1, len(groups))
	cards := cardColumns{columns: columns, cardWidth: min((width-1)/columns-1, maxCardWidth)}
	heights := make([]int, columns)
	for _, g := range groups {
		c := newCard(t, g, o.board.figures, cards.cardWidth)
		c.column = slices.Index(heights, slices.Min(heights))
		c.top = heights[c.column]
		heights[c.column] += c.height()
		cards.all = append(cards.all, c)
	}
	cards.height = slices.Max(heights)
	return cards
}

func (cc cardColumns) of(g *group) card {
	return cc.all[slices.IndexFunc(cc.all, func(c card) bool { return c.group == g })]
}

// linesToShow returns the lines of the selected card if it fits, and else those that end at the selected row.
func (cc cardColumns) linesToShow(selected row, height int) (from, to int) {
	if selected.group == nil {
		return 0, 0
	}
	c := cc.of(selected.group)
	if c.height() <= height {
		return c.top, c.top + c.height() - 1
	}
	y := c.top
	if selected.session != nil {
		y += c.membersTop() + slices.Index(c.group.members, selected)
	}
	return max(y-c.membersTop(), y-height+1), y
}
