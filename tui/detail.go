package tui

import (
	"fmt"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/text"
	"director/internal/text/grid"
)

const (
	// detailHeading is the rows above a session's screen.
	detailHeading = 3
	minFolder     = 12
)

// drawDetail fills the cockpit's right side with whatever is selected.
func (m *model) drawDetail(g grid.Grid) {
	switch r := m.outline.selected(); {
	case r.session != nil:
		m.drawSessionDetail(g.Inset(1, 0), r.session)
	case r.group.mission != nil:
		m.drawMissionDetail(g.Inset(1, 0), r.group)
	default:
		m.drawGroupDetail(g.Inset(1, 0), r.group)
	}
}

func (m *model) drawSessionDetail(g grid.Grid, s *session) {
	dot := m.Faint.of(" · ")
	role := s.Role.Title()
	if s.DeclaredRole != "" {
		role += " (declared)"
	}
	write(writeRight(g, m.Faint.of(m.pendingOf(s))), line{m.Text.bold().of(s.Name)}.and(dot, m.Muted.of(role)).and(dot, m.Muted.of(string(s.Seat))).and(dot, m.Muted.of(string(s.Agent))).and(dot, m.Muted.of(at(s.host)))...)

	var place line
	if s.mission != nil {
		place = line{m.Faint.of(s.mission.Name)}
	}
	// The folder gives way to the branch.
	git := joined(gap(1), line{}.and(dot, m.Faint.of(text.Line(s.Branch))), m.changedLines(s.Added, s.Removed))
	room := g.Width() - joined(dot, place, git).width() - len(" - ")
	if room >= minFolder {
		place = place.and(dot, m.Faint.of(tail(text.Line(s.host.shown(s.Dir, m.around)), room)))
	}
	write(g.Row(1), joined(dot, place, git)...)

	rule := g.Row(2)
	rule.Fill(m.Rule.style, "─")
	if m.preview.back > 0 {
		rule = writeRight(rule, m.Accent.of(fmt.Sprintf(" ↑ %d", m.preview.back)))
	}
	if news := news(s); news != "" {
		rule = rule.After(2)
		rule.Put(write(rule, gap(1), m.hueOf(s).of(news)), 0, grid.Style{}, " ")
	}
	screen := g.Below(detailHeading)
	m.preview.draw(screen)
	if !s.live() || s.host.trouble != nil {
		screen.Restyle(func(style *grid.Style) { *style = m.Faint.style })
	}
}

// pendingOf says in words what the row only counts.
func (m *model) pendingOf(s *session) string {
	var parts []string
	if s.Unread > 0 {
		parts = append(parts, fmt.Sprintf("%d unread", s.Unread))
	}
	if s.Untrusted {
		parts = append(parts, "repository not trusted")
	}
	if s.Snoozed && !s.SnoozedUntil.IsZero() {
		parts = append(parts, "snoozed until "+s.SnoozedUntil.In(m.around.now().Location()).Format("15:04"))
	}
	return strings.Join(parts, " · ")
}

// news is what a session asks, or how it ended.
func news(s *session) string {
	detail := text.Line(s.Detail)
	switch {
	case s.State == fleet.Blocked && detail != "", s.State == fleet.Starting && detail != "":
		return stateWord(s.Session) + ": " + detail
	case s.live():
		return ""
	case detail != "":
		return string(s.State) + ": " + detail
	case s.ExitCode != nil && *s.ExitCode != 0:
		return fmt.Sprintf("%s with status %d", s.State, *s.ExitCode)
	default:
		return string(s.State)
	}
}

func (m *model) drawGroupDetail(g grid.Grid, gr *group) grid.Grid {
	write(g.Row(0), m.groupTitle(gr, g.Width())...)
	crew := line{m.Faint.of(plural(len(gr.members), "session"))}
	crew = joined(gap(3), crew, m.needYou(gr.tally))
	write(g.Row(1), widest(g.Width(), joined(gap(3), crew, m.counts(gr.tally, true)), joined(gap(3), crew, m.counts(gr.tally, false)))...)
	g.Row(2).Fill(m.Rule.style, "─")
	return g.Below(detailHeading)
}

func (m *model) drawMissionDetail(g grid.Grid, gr *group) {
	mission := gr.mission
	g = m.drawGroupDetail(g, gr)
	g = g.Part(0, 0, min(g.Width(), maxCard), g.Height())
	why := excerpt(m.Text.of(mission.Why), g.Width(), g.Height()/2)
	if len(why) == 0 {
		why = []line{{m.Faint.of("It has no why yet: " + m.keys.key(missionMenu) + " gives it one.")}}
	}
	g = writeLines(g, slices.Concat(why, []line{nil}))
	if len(mission.Tasks) == 0 {
		return
	}
	g = writeLines(g, []line{m.progressBar(mission, g.Width())})
	for y, task := range mission.Tasks[:min(len(mission.Tasks), g.Height())] {
		m.drawTask(g.Row(y), task)
	}
}
