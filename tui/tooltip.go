package tui

import (
	"image"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	hoverDelay    = 250 * time.Millisecond
	tooltipWidth  = 40
	maxRaiseLines = 4
)

// tooltip says why a session has its role and its colour, and what it has used.
type tooltip struct {
	// pinned keeps it open on whichever session is selected.
	pinned bool
	// hovered is the session whose badge the mouse is on. rested means that it has stayed there for hoverDelay.
	hovered fleet.SessionID
	rested  bool
	// visits counts the changes of hovered, so that the timer of an earlier one is ignored.
	visits int
}

func (t *tooltip) togglePin() { t.pinned = !t.pinned }

func (t *tooltip) unpin() { t.pinned = false }

// leave is called when the mouse is on no badge.
func (t *tooltip) leave() {
	t.hovered, t.rested = "", false
	t.visits++
}

// hover is called when the mouse is on a session's badge.
func (t *tooltip) hover(r *runner, id fleet.SessionID) tea.Cmd {
	if id == t.hovered {
		return nil
	}
	t.leave()
	if id == "" {
		return nil
	}
	t.hovered = id
	visit := t.visits
	return r.after(hoverDelay, func() tea.Cmd {
		t.rested = t.rested || t.visits == visit
		return nil
	})
}

// subject is the session that the tooltip is about, or nil if it is closed.
func (t *tooltip) subject(o *outline) *session {
	switch {
	case t.rested:
		return o.board.byID[t.hovered]
	case t.pinned:
		return o.selectedSession()
	default:
		return nil
	}
}

// draw puts the tooltip at its session's badge. It draws nothing if that is not on the screen.
func (t *tooltip) draw(rd renderer, keys ui.Keys, a areas, o *outline, view listView) {
	theme, s := rd.Theme, t.subject(o)
	if s == nil {
		return
	}
	badge := handleOf(view.zones(), rowID{Session: s.ID})
	if badge.Empty() {
		return
	}
	width, style := min(tooltipWidth, a.screen.Width()), attentionStyleOf(theme, s.Attention)
	lines := slices.Concat(
		ui.Wrap(theme.Text.Span(capitalize(strings.TrimPrefix(s.Explanation, s.Role.Title()+": "))+"."), width-4),
		[]ui.Line{{style.mark(), style.Span(" " + style.legend)}},
		ui.Wrap(theme.Muted.Span(offering(s.AttentionReason, keys)), width-4),
	)
	if s.Attention == fleet.AttentionPaused && !s.ResumesAt.IsZero() {
		lines = append(lines, ui.Wrap(theme.Muted.Span("It is "+ownWords(s, rd.now).String()+"."), width-4)...)
	}
	if s.Raised != "" {
		lines = append(lines, ui.Excerpt(theme.Text.Span("It asks: "+s.Raised), width-4, maxRaiseLines)...)
	}
	if s.QueueStuck {
		lines = append(lines, ui.Wrap(theme.Warning.Span("A prompt is held, as "+text.Line(s.QueueReason)+"."), width-4)...)
	}
	for _, mark := range rd.workMarks(s) {
		lines = append(lines, ui.Excerpt(mark.ink.Span(mark.sentence), width-4, maxRaiseLines)...)
	}
	if way := wayOut(s, keys); way != "" {
		lines = append(lines, ui.Wrap(theme.Text.Span(way), width-4)...)
	}
	if usage := usageLines(theme, theme.Text.Span(s.costAndContext()), s.Usage.Usage(), width-4); len(usage) > 0 {
		lines = slices.Concat(lines, []ui.Line{nil}, ui.Wrap(theme.Muted.Span(s.model()), width-4), usage)
	}
	inside := ui.Box(placeTooltip(a, badge, width, len(lines)+2), theme.Faint, ui.Line{theme.Text.Bold().Span(s.Role.Title())}, nil)
	ui.WriteLines(inside.Inset(1, 0), lines)
}

// placeTooltip goes below the badge, or else above it, or else wherever it fits.
func placeTooltip(a areas, badge image.Rectangle, width, height int) grid.Grid {
	var y int
	switch {
	case badge.Max.Y+height <= a.body.Visible().Max.Y:
		y = badge.Max.Y
	case badge.Min.Y >= height:
		y = badge.Min.Y - height
	default:
		y = ui.Clamp(badge.Max.Y, 0, a.screen.Height()-height)
	}
	return a.screen.Part(ui.Clamp(badge.Min.X+1, 0, a.screen.Width()-width), y, width, height)
}
