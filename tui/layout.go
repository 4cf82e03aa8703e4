package tui

import (
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	// minCockpitWidth is the narrowest screen that has a detail pane.
	minCockpitWidth = 80
	// minRuledHeight is the lowest screen that can spare rows for horizontal rules.
	minRuledHeight = 12
)

// areas is the parts of the screen. One that has no room is empty.
type areas struct {
	screen          grid.Grid
	header, topRule grid.Grid
	// body is list, divider and detail side by side.
	body, list, divider, detail       grid.Grid
	legend, bottomRule, notes, footer grid.Grid
}

// railWidth is the rail's share of a screen that also has a detail pane or a stage.
// Once a session has ample room, the rest goes to the rail's names and columns.
func railWidth(screenWidth int) int { return ui.Clamp(max(screenWidth*2/5, screenWidth-90), 34, 120) }

// layout gives every part its place. It runs at the end of each update, and is the only step
// that scrolls to a selection or a cursor.
func (m *model) layout() {
	m.areas = m.divideScreen()
	if page := m.dialogs.Page(); page == nil {
		m.view.layout(m.areas)
	} else {
		// A move that ends in Layout may leave a note, which takes a row.
		page.Layout(m.areas.forDialog(page))
		m.areas = m.divideScreen()
		page.Layout(m.areas.forDialog(page))
	}
	if d := m.dialogs.Top(); d != nil && d != ui.Dialog(m.dialogs.Page()) && m.screen.Width() > 0 {
		d.Layout(m.areas.forDialog(d))
	}
}

// divideScreen gives one row to the list first, and then rows to the header, the footer and the
// rest. Code that runs during an update calls it, because m.areas is out of date until layout runs.
func (m *model) divideScreen() areas {
	a, rest := areas{screen: m.screen}, m.screen
	width, height := rest.Width(), rest.Height()
	fromTop := func(rows int) grid.Grid {
		part := rest.Part(0, 0, width, ui.Clamp(rows, 0, rest.Height()-1))
		rest = rest.Below(part.Height())
		return part
	}
	fromBottom := func(rows int) grid.Grid {
		part := rest.Below(rest.Height() - ui.Clamp(rows, 0, rest.Height()-1))
		rest = rest.Part(0, 0, width, rest.Height()-part.Height())
		return part
	}
	a.header, a.footer = fromTop(1), fromBottom(1)
	a.notes = fromBottom(len(m.notes.lines(width-2, max(height/3, 3))))
	if height >= minRuledHeight {
		a.topRule, a.bottomRule = fromTop(1), fromBottom(1)
	}
	if m.dialogs.Page() != nil {
		a.body = rest
		return a
	}
	if height >= minRuledHeight {
		a.legend = fromBottom(len(m.view.legend(width - 2)))
	}
	a.body, a.list = rest, rest
	if width >= minCockpitWidth && m.view.allowsDetail() && m.stage.showing == "" && len(m.outline.rows) > 0 {
		split := railWidth(width)
		a.list, a.divider, a.detail = rest.Part(0, 0, split, rest.Height()), rest.Part(split, 0, 1, rest.Height()), rest.After(split+1)
	}
	return a
}

func (a areas) hasDetail() bool { return a.detail.Width() > 0 }

// forDialog returns the area that a dialog may cover.
func (a areas) forDialog(d ui.Dialog) grid.Grid {
	_, inFooter := d.(footerDialog)
	_, isReply := d.(replyDialog)
	_, isPage := d.(ui.Page)
	switch {
	case inFooter:
		return a.footer.Inset(1, 0)
	case isReply && a.hasDetail():
		return a.list
	case a.topRule.Height() == 0:
		// On a low screen the dialog needs the header's row too.
		return a.screen.Part(0, 0, a.body.Width(), a.header.Height()+a.body.Height())
	case isPage:
		// Its title takes the place of the rule.
		return a.screen.Part(0, a.header.Height(), a.body.Width(), a.topRule.Height()+a.body.Height())
	default:
		return a.body
	}
}

// previewHeight is the number of rows for a session's screen.
func (m *model) previewHeight() int { return m.divideScreen().detail.Height() - detailHeadingRows }

// newSessionSize is the size to start a session at, so that the cockpit shows all of its screen.
func (m *model) newSessionSize() api.Size {
	const marginColumns, headerAndFooterRows = 3, 4
	width := m.screen.Width()
	return api.Size{Width: width - railWidth(width) - marginColumns, Height: m.screen.Height() - headerAndFooterRows - detailHeadingRows}
}
