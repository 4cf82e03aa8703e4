package tui

import (
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	hoverDelay   = 250 * time.Millisecond
	tooltipWidth = 40
)

// tooltip says why a session has its role and its colour.
type tooltip struct {
	// pinned keeps it open on whichever session is selected.
	pinned bool
	// hovered is the session whose badge the mouse is on, and rested that it has stayed there.
	hovered fleet.SessionID
	rested  bool
	// visits tells a timer of this visit from one of an earlier visit.
	visits int
	// anchor is the badge, as it was last drawn.
	anchor grid.Grid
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

// explained is the session that the tooltip is about, or nil.
func (m *model) explained() *session {
	switch {
	case m.dialogs.Top() != nil:
		return nil
	case m.tooltip.rested:
		return m.hosts.board.byID[m.tooltip.hovered]
	case m.tooltip.pinned:
		return m.outline.selectedSession()
	default:
		return nil
	}
}

func (m *model) drawTooltip(body grid.Grid) {
	s, badge := m.explained(), m.tooltip.anchor.Visible()
	if s == nil || badge.Empty() {
		return
	}
	width := min(tooltipWidth, m.screen.Width())
	h := attentionStyleOf(m.Theme, s.Attention)
	lines := slices.Concat(
		ui.Wrap(m.Text.Span(capitalize(strings.TrimPrefix(s.Explanation, s.Role.Title()+": "))+"."), width-4),
		[]ui.Line{{h.mark(), h.Span(" " + h.legend)}},
		ui.Wrap(m.Muted.Span(s.AttentionReason), width-4),
	)
	height := len(lines) + 2
	// Below the badge, else above it, else wherever it fits.
	y := badge.Max.Y
	if y+height > body.Visible().Max.Y {
		if y = badge.Min.Y - height; y < 0 {
			y = ui.Clamp(badge.Max.Y, 0, m.screen.Height()-height)
		}
	}
	area := m.screen.Part(ui.Clamp(badge.Min.X+1, 0, m.screen.Width()-width), y, width, height)
	ui.WriteLines(ui.Box(area, m.Faint, ui.Line{m.Text.Bold().Span(s.Role.Title())}, nil).Inset(1, 0), lines)
}
