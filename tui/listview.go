package tui

import "director/tui/internal/ui"

// listView is a way to show the outline: the rail or the map. Each keeps its own scroll position.
type listView interface {
	// allowsDetail reports whether the detail pane may be shown beside the view.
	allowsDetail() bool
	// legend returns the lines to show below the view.
	legend(width int) []ui.Line
	// layout places the rows, and scrolls to the selection. zones and draw use what it found.
	layout(areas)
	zones() []zone
	draw(renderer)
	scrollBy(lines int)
	// groupBeside returns the group that the key for left (-1) or right (1) goes to.
	groupBeside(by, width int) *group
}

// scroller is the scroll position of a list view.
type scroller struct {
	// first is the first visible line.
	first int
	// followed is the selection that was last scrolled to.
	followed selectionPlace
}

type selectionPlace struct {
	row              rowID
	line, listHeight int
}

func (s *scroller) scrollBy(lines int) { s.first += lines }

// keepVisible scrolls to the lines from and to, if the selection has moved or the list's height
// has changed. Otherwise the list stays where the wheel put it.
func (s *scroller) keepVisible(selected rowID, from, to, height, total int) {
	if place := (selectionPlace{selected, to, height}); place != s.followed {
		s.followed = place
		s.first = ui.ScrollTo(s.first, from, to, height, total)
	}
	s.first = ui.Clamp(s.first, 0, total-height)
}
