package tui

import (
	"fmt"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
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
	dot := m.Faint.Span(" · ")
	role := s.Role.Title()
	if s.DeclaredRole != "" {
		role += " (declared)"
	}
	ui.Write(ui.WriteRight(g, m.Faint.Span(m.pendingOf(s))), ui.Line{m.Text.Bold().Span(s.Name)}.Add(dot, m.Muted.Span(role)).Add(dot, m.Muted.Span(string(s.Seat))).Add(dot, m.Muted.Span(string(s.Agent))).Add(dot, m.Muted.Span(s.host.suffix()))...)

	var place ui.Line
	if s.mission != nil {
		place = ui.Line{m.Faint.Span(s.mission.Name)}
	}
	// The folder gives way to the branch.
	git := ui.Join(ui.Gap(1), ui.Line{}.Add(dot, m.Faint.Span(text.Line(s.Branch))), changedLines(m.Theme, s.Added, s.Removed))
	room := g.Width() - ui.Join(dot, place, git).Width() - len(" - ")
	if room >= minFolder {
		place = place.Add(dot, m.Faint.Span(ui.ShortenPath(text.Line(s.host.displayPath(s.Dir, m.env)), room)))
	}
	ui.Write(g.Row(1), ui.Join(dot, place, git)...)

	rule := g.Row(2)
	rule.Fill(m.Rule.Style, "─")
	if m.preview.linesBack > 0 {
		rule = ui.WriteRight(rule, m.Accent.Span(fmt.Sprintf(" ↑ %d", m.preview.linesBack)))
	}
	if news := news(s); news != "" {
		rule = rule.After(2)
		rule.Put(ui.Write(rule, ui.Gap(1), sessionStyle(m.Theme, s).Span(news)), 0, grid.Style{}, " ")
	}
	screen := g.Below(detailHeading)
	m.preview.draw(screen)
	if !s.live() || s.host.linkErr != nil {
		screen.Restyle(func(style *grid.Style) { *style = m.Faint.Style })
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
		parts = append(parts, "snoozed until "+s.SnoozedUntil.In(m.env.now().Location()).Format("15:04"))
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
	ui.Write(g.Row(0), m.groupTitle(gr, g.Width())...)
	counts := ui.Line{m.Faint.Span(ui.Plural(len(gr.members), "session"))}
	counts = ui.Join(ui.Gap(3), counts, redCount(m.Theme, gr.tally))
	ui.Write(g.Row(1), ui.FirstThatFits(g.Width(), ui.Join(ui.Gap(3), counts, otherCounts(m.Theme, gr.tally, true)), ui.Join(ui.Gap(3), counts, otherCounts(m.Theme, gr.tally, false)))...)
	g.Row(2).Fill(m.Rule.Style, "─")
	return g.Below(detailHeading)
}

func (m *model) drawMissionDetail(g grid.Grid, gr *group) {
	mission := gr.mission
	g = m.drawGroupDetail(g, gr)
	g = g.Part(0, 0, min(g.Width(), maxCardWidth), g.Height())
	why := ui.Excerpt(m.Text.Span(mission.Why), g.Width(), g.Height()/2)
	if len(why) == 0 {
		why = []ui.Line{{m.Faint.Span("It has no why yet: " + m.Keys.Label(missionMenu) + " gives it one.")}}
	}
	g = ui.WriteLines(g, slices.Concat(why, []ui.Line{nil}))
	if len(mission.Tasks) == 0 {
		return
	}
	g = ui.WriteLines(g, []ui.Line{progressBar(m.Theme, mission, g.Width())})
	for y, task := range mission.Tasks[:min(len(mission.Tasks), g.Height())] {
		m.drawTask(g.Row(y), task)
	}
}
