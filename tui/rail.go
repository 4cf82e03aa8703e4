package tui

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/text/grid"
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
		if i > 0 && r.session == nil && height >= minRuled {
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
		for _, s := range m.board.sessions {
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
			m.highlight(area)
		}
	}
	if divider.Width() == 0 {
		divider = g.After(g.Width() - 1)
	}
	m.scrollbar(divider, m.scroll, len(lines))
}

func (m *model) drawHeading(g grid.Grid, gr *group) {
	var right line
	if gr.mission != nil && g.Width()+2 >= minStateWords {
		right = right.and(gap(2), m.Faint.of(missionProgress(gr.mission)))
	}
	if gr.folded {
		right = right.and(gap(2), m.Faint.of(fmt.Sprintf("+%d", len(gr.members))))
		if n := gr.tally.Crashed; n > 0 {
			right = right.and(gap(2), m.hue(fleet.AttentionCrashed).count(n, ""))
		}
	}
	if n := gr.tally.NeedsYou; n > 0 {
		right = right.and(gap(2), m.hue(fleet.NeedsYou).count(n, ""))
	}
	arrow := "▾ "
	if gr.folded {
		arrow = "▸ "
	}
	g = writeRight(g, right...)
	write(g, append(line{m.Faint.of(arrow)}, m.groupTitle(gr, g.Width()-2)...)...)
}

func (m *model) groupTitle(g *group, room int) line {
	if g.mission == nil {
		return line{m.Muted.bold().of(g.title)}
	} else if g.mission.State != fleet.Active {
		return m.placed(m.Muted.bold().of(g.title), g.mission.host, room)
	}
	return m.placed(m.Text.bold().of(g.title), g.mission.host, room)
}

// placed is a name and its host. A long name gives way, or it would seem to be on this machine.
func (l *look) placed(name span, h *host, room int) line {
	if h.Name == "" {
		return line{name}
	}
	place := ansi.Truncate(at(h), max(room/2, room-ansi.StringWidth(name.text)-1), "…")
	name.text = ansi.Truncate(name.text, room-ansi.StringWidth(place)-1, "…")
	return line{name, gap(1), l.Faint.of(place)}
}

// at says where something is, unless it is on this machine.
func at(h *host) string {
	if h.Name == "" {
		return ""
	}
	return "@" + h.Name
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
	left := line{m.hueOf(s).mark(), gap(1), m.Muted.bold().of(fmt.Sprintf("%1s ", s.Badge))}
	if digits > 0 {
		left = append(left, m.Faint.of(fmt.Sprintf("%*d ", digits, s.Number)))
	}
	state := m.stateOf(s, g.Width()+2 >= minStateWords)
	// Slate that no agent will deal with keeps its word for as long as the name leaves room.
	if s.Attention == fleet.SubAgent && (s.Unattended || s.BlockedOn == fleet.Permission) {
		room := g.Width() - append(left, span{text: r.branch + s.Name + " "}).width()
		worded := m.stateOf(s, true)
		state = widest(room, worded, worded[:1], state)
	}
	rest := writeRight(g, state...)
	rest = rest.After(write(rest, left...))
	rest = rest.After(write(rest, m.Faint.of(shorten(r.branch, rest.Width()/2))))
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
		name = m.Text.bold()
	case fleet.SubAgent, fleet.AttentionCrashed:
		name = m.Muted
	case fleet.AttentionExited, fleet.AttentionSnoozed:
		name = m.Faint
	case fleet.AttentionWorking, fleet.AttentionReady:
	}
	if s.ID == m.stage.showing {
		name = m.Accent.bold()
	}
	title := line{name.of(s.Name)}
	if r.group.mission == nil {
		title = m.placed(title[0], s.host, g.Width())
	}
	g = g.After(write(g, title...) + 1)
	for _, aside := range m.asides(r) {
		const shortest = 6
		if g.Width() >= min(line{aside}.width(), shortest) {
			g = g.After(write(g, aside) + 1)
		}
	}
}

// asides is what a row says after the name, the most important first.
func (m *model) asides(r row) []span {
	var asides []span
	s := r.session
	switch {
	case s.WakeLimited:
		asides = append(asides, m.Warning.of(fmt.Sprintf("✉ %d wake limit", s.Unread)))
	case s.Unread > 0:
		asides = append(asides, m.Muted.of(fmt.Sprintf("✉ %d", s.Unread)))
	}
	if s.Queued > 0 {
		asides = append(asides, m.Faint.of(fmt.Sprintf("%d queued", s.Queued)))
	}
	switch {
	case s.supervisor == nil:
	case s.Orphaned:
		asides = append(asides, m.Faint.of("lost "+s.supervisor.Name))
	case r.branch == "":
		asides = append(asides, m.Faint.of("↑ "+s.supervisor.Name))
	}
	if s.mission != nil && r.group.mission == nil {
		asides = append(asides, m.Faint.of("· "+s.mission.Name))
	}
	return asides
}

// hueOf fades a session whose host is out of reach: what is known of it may no longer be so.
func (l *look) hueOf(s *session) hue {
	h := l.hue(s.Attention)
	if s.host.trouble != nil {
		h.ink = l.Faint
	}
	return h
}

// stateOf is a session's state as a word, and for how long it has waited.
func (m *model) stateOf(s *session, word bool) line {
	ink := m.hueOf(s).ink
	if s.host.trouble != nil {
		return line{ink.of("stale"), gap(1), ink.of(strings.Replace(age(s.host.lost, m.around.now()), justNow, "<1m", 1))}
	}
	var state line
	if word {
		state = line{ink.of(stateWord(s.Session))}
	}
	waits := s.Attention == fleet.NeedsYou || s.Attention == fleet.SubAgent || s.Attention == fleet.AttentionCrashed
	if waited := age(s.Since, m.around.now()); waits && (waited != justNow || !word) {
		state = state.and(gap(1), ink.of(waited))
	}
	return state
}
