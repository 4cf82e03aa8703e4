package tui

import (
	"fmt"
	"strconv"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// The narrowest rails that show a session's number, and its state as a word.
const (
	minWidthForNumbers    = 40
	minWidthForStateWords = 34
)

// minWidthBesideFigures is what a row keeps for its name and its state.
const minWidthBesideFigures = 42

// widthBesideName is what the glyph, the badge, the number and a plain state take.
const widthBesideName = 24

// maxRowWidth keeps a state near enough to its name to be read with it.
const maxRowWidth = 90

// rail shows the outline as a list, with one line for each row.
type rail struct {
	outline *outline
	// alone means that the person asked for the rail with no detail pane.
	alone bool
	scroller

	// layout sets these.
	area, scrollbar grid.Grid
	// lines is the outline's rows, with a zero row for each blank line.
	lines   []row
	figures figureColumns
}

func (r *rail) allowsDetail() bool { return !r.alone }

func (r *rail) legend(int) []ui.Line { return nil }

func (r *rail) groupBeside(by, _ int) *group { return r.outline.adjacentGroup(by) }

// layout puts a blank line between groups, if the rail is high enough.
func (r *rail) layout(a areas) {
	r.area, r.scrollbar = a.list, a.divider
	if a.divider.Width() == 0 {
		r.scrollbar = a.list.After(a.list.Width() - 1)
	}
	figures := r.outline.board.figures
	if r.outline.ByRepository {
		figures.repository = 0
	}
	// Long names may have two thirds of the row.
	kept := max(min(figures.longestName+widthBesideName, r.area.Width()*2/3), minWidthBesideFigures)
	r.figures = figures.within(r.area.Width() - kept)
	height, selectedLine := r.area.Height(), 0
	r.lines = r.lines[:0]
	for i, next := range r.outline.rows {
		if i > 0 && next.session == nil && height >= minRuledHeight {
			r.lines = append(r.lines, row{})
		}
		if i == r.outline.cursor {
			selectedLine = len(r.lines)
		}
		r.lines = append(r.lines, next)
	}
	// Keep the line above the selection visible too, as it may be the heading.
	r.keepVisible(r.outline.selected().id(), selectedLine-min(height-1, 1), selectedLine, height, len(r.lines))
}

// visibleRows yields each row that is on the screen, with its area.
func (r *rail) visibleRows(yield func(row, grid.Grid) bool) {
	for y := range min(r.area.Height(), len(r.lines)-r.first) {
		line := r.lines[r.first+y]
		if line.group != nil && !yield(line, r.area.Part(0, y, min(r.area.Width(), maxRowWidth+r.figures.width()), 1)) {
			return
		}
	}
}

func (r *rail) zones() []zone {
	var zones []zone
	for line, area := range r.visibleRows {
		handle := area.Part(1, 0, 4, 1)
		if line.session == nil {
			handle = area.Part(0, 0, 3, 1)
		}
		zones = append(zones, rowZone(line, area, handle))
	}
	return zones
}

func (r *rail) draw(rd renderer) {
	digits := 0
	if r.area.Width() >= minWidthForNumbers {
		highest := 0
		for _, s := range rd.board.sessions {
			highest = max(highest, s.Number)
		}
		digits = max(len(strconv.Itoa(highest)), 2)
	}
	for line, area := range r.visibleRows {
		if line.session == nil {
			drawRailHeading(rd, area.Inset(1, 0), line.group)
		} else {
			drawRailSession(rd, rd.drawMark(area, line.session).Inset(1, 0), line, digits, r.figures)
		}
		if line == r.outline.selected() {
			rd.Highlight(area)
		}
	}
	rd.DrawScrollbar(r.scrollbar, r.first, len(r.lines))
}

func drawRailHeading(rd renderer, g grid.Grid, gr *group) {
	var right ui.Line
	if gr.mission != nil && g.Width()+2 >= minWidthForStateWords {
		right = right.Add(ui.Gap(2), rd.Faint.Span(missionProgress(gr.mission)))
	}
	if gr.folded {
		right = ui.Join(ui.Gap(2), right, rd.foldedCount(gr))
		if n := gr.tally.Crashed; n > 0 {
			right = right.Add(ui.Gap(2), attentionStyleOf(rd.Theme, fleet.AttentionCrashed).count(n, ""))
		}
	}
	if n := gr.tally.NeedsYou; n > 0 {
		right = right.Add(ui.Gap(2), attentionStyleOf(rd.Theme, fleet.NeedsYou).count(n, ""))
	}
	if m := gr.mission; m != nil {
		longer := ui.Join(ui.Gap(2), ui.Line{}.Add(ui.Gap(0), m.spending(rd.Theme)), right)
		right = ui.FirstThatFits(g.Width()-rd.groupTitle(gr, g.Width()).Width()-len("v   "), longer, right)
	}
	arrow := "▾ "
	if gr.folded {
		arrow = "▸ "
	}
	g = ui.WriteRight(g, right...)
	ui.Write(g, append(ui.Line{rd.Faint.Span(arrow)}, rd.groupTitle(gr, g.Width()-2)...)...)
}

func missionProgress(m *mission) string {
	switch done, total := m.progress(); {
	case m.State != fleet.Active:
		return string(m.State)
	case total == 0:
		return ""
	default:
		return fmt.Sprintf("%d/%d ✓", done, total)
	}
}

// drawRailSession drops the number first on a narrow rail, and then the state's word. It keeps the glyph, badge and name.
func drawRailSession(rd renderer, g grid.Grid, r row, digits int, figures figureColumns) {
	s := r.session
	left := ui.Line{sessionStyle(rd.Theme, s).mark(), ui.Gap(1), rd.Muted.Bold().Span(fmt.Sprintf("%1s ", s.Badge))}
	if digits > 0 {
		left = append(left, rd.Faint.Span(fmt.Sprintf("%*d ", digits, s.Number)))
	}
	room := g.Width() - left.Width() - ansi.StringWidth(r.branch)
	figures = figures.unlessAsking(s, rd.now, room)
	state := figures.stateLine(rd, r, room-figures.width(), g.Width()+2 < minWidthForStateWords)
	rest := ui.WriteRight(figures.draw(rd.Theme, g, s), state...)
	rest = rest.After(ui.Write(rest, left...))
	rest = rest.After(ui.Write(rest, rd.Faint.Span(shortenBranch(r.branch, rest.Width()/2))))
	rd.drawName(rest, r)
}
