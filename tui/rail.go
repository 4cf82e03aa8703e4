package tui

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// The narrowest rails that show these.
const (
	minNumbers    = 40
	minStateWords = 34
)

// maxRow keeps a state near enough to its name to be read with it.
const maxRow = 80

// railLines is the rows with a blank one between groups, if the rail is high enough to afford it.
func (o *outline) railLines(height int) (lines []row, cursor int) {
	lines = make([]row, 0, len(o.rows)+len(o.groups))
	for i, r := range o.rows {
		if i > 0 && r.session == nil && height >= minRuledHeight {
			lines = append(lines, row{})
		}
		if i == o.cursor {
			cursor = len(lines)
		}
		lines = append(lines, r)
	}
	return lines, cursor
}

// locateOnRail keeps the line above the selection in sight too, as it may be the heading.
func (m *model) locateOnRail(height int) (from, to, total int) {
	lines, cursor := m.outline.railLines(height)
	return cursor - min(height-1, 1), cursor, len(lines)
}

func (m *model) drawRail(g, divider grid.Grid) {
	lines, cursor := m.outline.railLines(g.Height())
	digits := 0
	if g.Width() >= minNumbers {
		highest := 0
		for _, s := range m.hosts.board.sessions {
			highest = max(highest, s.Number)
		}
		digits = max(len(strconv.Itoa(highest)), 2)
	}
	for y := range min(g.Height(), len(lines)-m.scroll) {
		r, area := lines[m.scroll+y], g.Part(0, y, min(g.Width(), maxRow), 1)
		switch {
		case r.group == nil:
			continue
		case r.session == nil:
			m.drawHeading(area.Inset(1, 0), r.group)
			m.addRow(area, r, area.Part(0, 0, 3, 1))
		default:
			m.drawSession(area.Inset(1, 0), r, digits)
			m.addRow(area, r, area.Part(1, 0, 4, 1))
		}
		if m.scroll+y == cursor {
			m.Highlight(area)
		}
	}
	if divider.Width() == 0 {
		divider = g.After(g.Width() - 1)
	}
	m.DrawScrollbar(divider, m.scroll, len(lines))
}

func (m *model) drawHeading(g grid.Grid, gr *group) {
	var right ui.Line
	if gr.mission != nil && g.Width()+2 >= minStateWords {
		right = right.Add(ui.Gap(2), m.Faint.Span(missionProgress(gr.mission)))
	}
	if gr.folded {
		right = right.Add(ui.Gap(2), m.Faint.Span(fmt.Sprintf("+%d", len(gr.members))))
		if n := gr.tally.Crashed; n > 0 {
			right = right.Add(ui.Gap(2), attentionStyleOf(m.Theme, fleet.AttentionCrashed).count(n, ""))
		}
	}
	if n := gr.tally.NeedsYou; n > 0 {
		right = right.Add(ui.Gap(2), attentionStyleOf(m.Theme, fleet.NeedsYou).count(n, ""))
	}
	arrow := "▾ "
	if gr.folded {
		arrow = "▸ "
	}
	g = ui.WriteRight(g, right...)
	ui.Write(g, append(ui.Line{m.Faint.Span(arrow)}, m.groupTitle(gr, g.Width()-2)...)...)
}

func (m *model) groupTitle(g *group, room int) ui.Line {
	if g.mission == nil {
		return ui.Line{m.Muted.Bold().Span(g.title)}
	} else if g.mission.State != fleet.Active {
		return nameWithHost(m.Theme, m.Muted.Bold().Span(g.title), g.mission.host, room)
	}
	return nameWithHost(m.Theme, m.Text.Bold().Span(g.title), g.mission.host, room)
}

// placed is a name and its host. A long name gives way, or it would seem to be on this machine.
func nameWithHost(t *ui.Theme, name ui.Span, h *host, room int) ui.Line {
	if h.isLocal() {
		return ui.Line{name}
	}
	place := ansi.Truncate(h.suffix(), max(room/2, room-ansi.StringWidth(name.Text)-1), "…")
	name.Text = ansi.Truncate(name.Text, room-ansi.StringWidth(place)-1, "…")
	return ui.Line{name, ui.Gap(1), t.Faint.Span(place)}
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

// drawSession gives up the number first, then the state's word. Glyph, badge and name stay.
func (m *model) drawSession(g grid.Grid, r row, digits int) {
	s := r.session
	left := ui.Line{sessionStyle(m.Theme, s).mark(), ui.Gap(1), m.Muted.Bold().Span(fmt.Sprintf("%1s ", s.Badge))}
	if digits > 0 {
		left = append(left, m.Faint.Span(fmt.Sprintf("%*d ", digits, s.Number)))
	}
	state := m.stateOf(s, g.Width()+2 >= minStateWords)
	// Slate that no agent will deal with keeps its word for as long as the name leaves room.
	if s.Attention == fleet.SubAgent && (s.Unattended || s.BlockedOn == fleet.Permission) {
		room := g.Width() - append(left, ui.Span{Text: r.branch + s.Name + " "}).Width()
		worded := m.stateOf(s, true)
		state = ui.FirstThatFits(room, worded, worded[:1], state)
	}
	rest := ui.WriteRight(g, state...)
	rest = rest.After(ui.Write(rest, left...))
	rest = rest.After(ui.Write(rest, m.Faint.Span(shorten(r.branch, rest.Width()/2))))
	m.drawName(rest, r)
}

// shorten drops a branch's outer levels until it fits.
func shorten(branch string, room int) string {
	runes := []rune(branch)
	return string(runes[max(len(runes)-max(room/2*2, 2), 0):])
}

// drawName draws a session's name, and as many of its asides as have room.
func (m *model) drawName(g grid.Grid, r row) {
	s, name := r.session, m.Text
	switch s.Attention {
	case fleet.NeedsYou:
		name = m.Text.Bold()
	case fleet.SubAgent, fleet.AttentionCrashed:
		name = m.Muted
	case fleet.AttentionExited, fleet.AttentionSnoozed:
		name = m.Faint
	case fleet.AttentionWorking, fleet.AttentionReady:
	}
	if s.ID == m.stage.showing {
		name = m.Accent.Bold()
	}
	title := ui.Line{name.Span(s.Name)}
	if r.group.mission == nil {
		title = nameWithHost(m.Theme, title[0], s.host, g.Width())
	}
	g = g.After(ui.Write(g, title...) + 1)
	for _, aside := range m.asides(r) {
		const shortest = 6
		if g.Width() >= min(ui.Line{aside}.Width(), shortest) {
			g = g.After(ui.Write(g, aside) + 1)
		}
	}
}

// asides is what a row says after the name, the most important first.
func (m *model) asides(r row) []ui.Span {
	var asides []ui.Span
	s := r.session
	switch {
	case s.WakeLimited:
		asides = append(asides, m.Warning.Span(fmt.Sprintf("✉ %d wake limit", s.Unread)))
	case s.Unread > 0:
		asides = append(asides, m.Muted.Span(fmt.Sprintf("✉ %d", s.Unread)))
	}
	if s.Queued > 0 {
		asides = append(asides, m.Faint.Span(fmt.Sprintf("%d queued", s.Queued)))
	}
	switch {
	case s.supervisor == nil:
	case s.Orphaned:
		asides = append(asides, m.Faint.Span("lost "+s.supervisor.Name))
	case r.branch == "":
		asides = append(asides, m.Faint.Span("↑ "+s.supervisor.Name))
	}
	if s.mission != nil && r.group.mission == nil {
		asides = append(asides, m.Faint.Span("· "+s.mission.Name))
	}
	return asides
}

// stateOf is a session's state as a word, and for how long it has waited.
func (m *model) stateOf(s *session, word bool) ui.Line {
	ink := sessionStyle(m.Theme, s).Ink
	if s.host.linkErr != nil {
		return ui.Line{ink.Span("stale"), ui.Gap(1), ink.Span(strings.Replace(age(s.host.staleSince, m.env.now()), justNow, "<1m", 1))}
	}
	var state ui.Line
	if word {
		state = ui.Line{ink.Span(stateWord(s.Session))}
	}
	waits := s.Attention == fleet.NeedsYou || s.Attention == fleet.SubAgent || s.Attention == fleet.AttentionCrashed
	if waited := age(s.Since, m.env.now()); waits && (waited != justNow || !word) {
		state = state.Add(ui.Gap(1), ink.Span(waited))
	}
	return state
}
