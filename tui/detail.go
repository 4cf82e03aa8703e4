package tui

import (
	"fmt"
	"strings"
	"time"

	"director/fleet"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	// detailHeadingRows is the rows above a session's screen.
	detailHeadingRows = 3
	minFolderWidth    = 12
)

// detailPane is the right side of the cockpit. It shows the selected session with its preview, or the selected group.
type detailPane struct {
	renderer
	keys    ui.Keys
	env     environment
	preview *preview
}

func (d detailPane) draw(g grid.Grid, s *session, selected *group) {
	if s != nil {
		d.drawSession(g, s)
		return
	}
	d.drawGroupHeading(g, selected)
	if m := selected.mission; m != nil {
		d.drawMission(g.Below(detailHeadingRows), m)
	}
}

func (d detailPane) drawSession(g grid.Grid, s *session) {
	ui.Write(ui.WriteRight(g, d.Faint.Span(d.remarks(s))), d.nameLine(s)...)
	ui.Write(g.Row(1), d.placeLine(s, g.Width())...)

	rule := g.Row(2)
	rule.Fill(d.Rule.Style, "─")
	if d.preview.linesBack > 0 {
		rule = ui.WriteRight(rule, d.Accent.Span(fmt.Sprintf(" ↑ %d", d.preview.linesBack)))
	}
	if detail := stateDetail(s, d.now); detail != "" {
		rule = rule.After(2)
		rule = rule.After(rule.Put(ui.Write(rule, ui.Gap(1), sessionStyle(d.Theme, s).Span(detail)), 0, grid.Style{}, " "))
	}
	d.drawUsage(rule, s)

	screen := g.Below(detailHeadingRows)
	d.preview.draw(screen)
	if !s.live() || s.host.linkErr != nil {
		ui.Recolour(screen, d.Faint)
	}
}

// drawUsage fills what is left of the rule: with the way out of a pause, and then as much of the usage as fits.
func (d detailPane) drawUsage(rule grid.Grid, s *session) {
	const gapsAndDashes = 4
	if way := d.Muted.Span(wayOut(s, d.keys)); way.Text != "" && way.Width()+gapsAndDashes <= rule.Width() {
		rule = rule.After(2)
		rule = rule.After(ui.Write(rule, ui.Gap(1), way, ui.Gap(1)))
	}
	dot := d.Faint.Span(" · ")
	short := ui.Line{}.Add(dot, d.Muted.Span(s.costAndContext()))
	long := short.Add(dot, d.Faint.Span(tokensPhrase(s.Usage.Usage().Tokens)))
	if usage := ui.FirstThatFits(rule.Width()-gapsAndDashes, long, short, nil); len(usage) > 0 {
		ui.WriteRight(rule, append(ui.Line{ui.Gap(1)}, usage...)...)
	}
}

func (d detailPane) nameLine(s *session) ui.Line {
	role := s.Role.Title()
	if s.DeclaredRole != "" {
		role += " (declared)"
	}
	line := ui.Line{d.Text.Bold().Span(s.Name)}
	for _, part := range []string{role, string(s.Seat), s.kind(), s.model(), s.host.suffix()} {
		line = line.Add(d.Faint.Span(" · "), d.Muted.Span(part))
	}
	return line
}

// placeLine is the session's mission, folder and branch. The folder gets the room that the others leave.
func (d detailPane) placeLine(s *session, width int) ui.Line {
	dot := d.Faint.Span(" · ")
	var place ui.Line
	if s.mission != nil {
		place = ui.Line{d.Faint.Span(s.mission.Name)}
	}
	git := ui.Join(ui.Gap(1), ui.Line{}.Add(dot, d.Faint.Span(text.Line(s.Branch))), changedLines(d.Theme, s.Added, s.Removed))
	long, short := d.workLines(s)
	git = ui.Join(ui.Gap(2), git, ui.FirstThatFits(width-ui.Join(dot, place, git).Width()-2, long, short))
	if room := width - ui.Join(dot, place, git).Width() - dot.Width(); room >= minFolderWidth {
		folder := text.Line(s.host.displayPath(s.Dir, d.env))
		place = place.Add(dot, d.Faint.Span(ui.ShortenPath(folder, room)))
	}
	return ui.Join(dot, place, git)
}

// remarks says in words what the session's row has no room for.
func (d detailPane) remarks(s *session) string {
	var parts []string
	if s.Unread > 0 {
		parts = append(parts, fmt.Sprintf("%d unread", s.Unread))
	}
	if s.Background > 0 && s.live() {
		parts = append(parts, ui.Plural(s.Background, "background job"))
	}
	if s.Untrusted {
		parts = append(parts, "repository not trusted")
	}
	if s.Snoozed && !s.SnoozedUntil.IsZero() {
		parts = append(parts, "snoozed until "+clockTime(s.SnoozedUntil, d.now))
	}
	return strings.Join(parts, " · ")
}

// stateDetail is what a session or its Worker asks, what keeps it from going on, or how it ended.
func stateDetail(s *session, now time.Time) string {
	detail, words := text.Line(s.Detail), rowWords(s, now)
	switch {
	case s.blocker() != s, words.detail != "", s.Attention == fleet.AttentionPaused, s.Landed():
		return words.String()
	case detail != "" && (s.State == fleet.Blocked || s.State == fleet.Starting || s.live() && s.Trouble != ""):
		return words.String() + ": " + detail
	case s.live() && s.QueueStuck:
		return "prompt held: " + text.Line(s.QueueReason)
	case s.live() && (words.sign != "" && s.State != fleet.Blocked || s.Attention == fleet.Leading):
		return words.String()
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

func (d detailPane) drawGroupHeading(g grid.Grid, gr *group) {
	ui.Write(g.Row(0), d.groupTitle(gr, g.Width())...)
	start := ui.Join(ui.Gap(3), ui.Line{d.Faint.Span(ui.Plural(len(gr.members), "session"))}, redCount(d.Theme, gr.tally))
	ui.Write(g.Row(1), ui.FirstThatFits(g.Width(),
		ui.Join(ui.Gap(3), start, otherCounts(d.Theme, gr.tally, true)),
		ui.Join(ui.Gap(3), start, otherCounts(d.Theme, gr.tally, false)),
	)...)
	g.Row(2).Fill(d.Rule.Style, "─")
}

func (d detailPane) drawMission(g grid.Grid, m *mission) {
	g = g.Part(0, 0, min(g.Width(), maxCardWidth), g.Height())
	why := ui.Excerpt(d.Text.Span(m.Why), g.Width(), g.Height()/2)
	if len(why) == 0 {
		why = []ui.Line{{d.Faint.Span("It has no why yet: " + d.keys.Label(missionMenu) + " gives it one.")}}
	}
	g = ui.WriteLines(g, append(why, nil))
	if usage := usageLines(d.Theme, m.spending(d.Theme), m.Usage.Usage(), g.Width()); len(usage) > 0 {
		g = ui.WriteLines(g, append(usage, nil))
	}
	if len(m.Tasks) > 0 {
		g = ui.WriteLines(g, []ui.Line{progressBar(d.Theme, m, g.Width())})
		for y, task := range m.Tasks[:min(len(m.Tasks), g.Height())] {
			d.drawTask(g.Row(y), m, task)
		}
		g = g.Below(len(m.Tasks) + 1)
	}
	d.drawDecisions(g, m.Decisions)
}
