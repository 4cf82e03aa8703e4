package tui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// renderer draws what several views show in the same way: a session's name and state, a group's
// title, and a task. One is made for each frame.
type renderer struct {
	*ui.Theme
	board board
	now   time.Time
	// onStage is the session that is open on the stage.
	onStage fleet.SessionID
	// handingOver has the sessions whose successor this dashboard waits for.
	handingOver map[fleet.SessionID]bool
	marks       marks
	anyMarked   bool
}

func (rd renderer) groupTitle(g *group, width int) ui.Line {
	switch {
	case g.mission == nil:
		return ui.Line{rd.Muted.Bold().Span(g.title)}
	case g.mission.State != fleet.Active:
		return rd.nameWithHost(rd.Muted.Bold().Span(g.title), g.mission.host, width)
	default:
		return rd.nameWithHost(rd.Text.Bold().Span(g.title), g.mission.host, width)
	}
}

// nameWithHost cuts a long name to keep its host visible, or it would seem to be on this machine.
func (rd renderer) nameWithHost(name ui.Span, h *host, width int) ui.Line {
	shorten := func(width int) ui.Span {
		name.Text = rd.board.names.shorten(name.Text, width)
		return name
	}
	if h.isLocal() {
		return ui.Line{shorten(width)}
	}
	suffix := rd.Faint.Span(ansi.Truncate(h.suffix(), max(width/2, width-name.Width()-1), "…"))
	return ui.Line{shorten(width - suffix.Width() - 1), ui.Gap(1), suffix}
}

// shortenBranch drops a branch's outer levels until it fits.
func shortenBranch(branch string, room int) string {
	runes := []rune(branch)
	return string(runes[max(len(runes)-max(room/2*2, 2), 0):])
}

// drawName draws a session's name, and as many of its tags as fit.
func (rd renderer) drawName(g grid.Grid, r row) {
	s, name := r.session, rd.Text
	switch s.Attention {
	case fleet.NeedsYou:
		name = rd.Text.Bold()
	case fleet.SubAgent, fleet.AttentionCrashed:
		name = rd.Muted
	case fleet.AttentionExited, fleet.AttentionSnoozed:
		name = rd.Faint
	case fleet.AttentionWorking, fleet.AttentionReady, fleet.Leading, fleet.AttentionPaused:
	}
	if s.ID == rd.onStage {
		name = rd.Accent.Bold()
	}
	// A long name gives way to the signs of its work.
	const minNameWidth = 6
	long, short := rd.workLines(s)
	room := g.Width()
	if len(short) > 0 {
		room = min(max(room-short.Width()-1, minNameWidth), room)
	}
	var title ui.Line
	if r.group.mission == nil {
		title = rd.nameWithHost(name.Span(s.Name), s.host, room)
	} else {
		title = ui.Line{name.Span(s.shortName(room))}
	}
	g = g.After(ui.Write(g.Part(0, 0, room, 1), title...) + 1)
	if len(short) > 0 {
		g = g.After(ui.Write(g, ui.FirstThatFits(g.Width(), long, short)...) + 1)
	}
	for _, tag := range rd.tags(r) {
		const minTagWidth = 6
		if g.Width() >= min(tag.Width(), minTagWidth) {
			g = g.After(ui.Write(g, tag) + 1)
		}
	}
}

// maxMentionWidth is for the name of one session in the row of another.
const maxMentionWidth = 16

// tags is what a row shows after the name, the most important first.
func (rd renderer) tags(r row) []ui.Span {
	var tags []ui.Span
	s := r.session
	if rd.handingOver[s.ID] && s.Successor == "" {
		tags = append(tags, rd.Accent.Span("being replaced"))
	}
	switch {
	case s.WakeLimited:
		tags = append(tags, rd.Warning.Span(fmt.Sprintf("✉ %d wake limit", s.Unread)))
	case s.Unread > 0:
		tags = append(tags, rd.Muted.Span(fmt.Sprintf("✉ %d", s.Unread)))
	}
	switch {
	case s.QueueStuck && s.live() && s.State != fleet.Blocked:
		tags = append(tags, rd.Warning.Span(fmt.Sprintf("%d held: %s", s.Queued, strings.TrimPrefix(text.Line(s.QueueReason), "it is "))))
	case s.Queued > 0:
		tags = append(tags, rd.Faint.Span(fmt.Sprintf("%d queued", s.Queued)))
	}
	if s.CutOff && !s.live() {
		tags = append(tags, rd.Muted.Span("cut off"))
	}
	if s.Background > 0 && s.live() {
		tags = append(tags, rd.Faint.Span(ui.Plural(s.Background, "job")))
	}
	switch {
	case s.supervisor == nil:
	case s.Orphaned:
		tags = append(tags, rd.Faint.Span("lost "+s.supervisor.shortName(maxMentionWidth)))
	case r.branch == "":
		tags = append(tags, rd.Faint.Span("↑ "+s.supervisor.shortName(maxMentionWidth)))
	}
	if s.mission != nil && r.group.mission == nil && (r.branch == "" || s.supervisor.mission != s.mission) {
		tags = append(tags, rd.Faint.Span("· "+s.mission.Name))
	}
	return tags
}

// stateLine is a row's state and how long it has waited, in the longest form that leaves the name
// its place in the width. A narrow row has words only for a state that its glyph does not tell.
func (rd renderer) stateLine(r row, width int, narrow bool) ui.Line {
	s, ink := r.session, sessionStyle(rd.Theme, r.session).Ink
	if s.host.linkErr != nil {
		return ui.Line{ink.Span("stale"), ui.Gap(1), ink.Span(strings.Replace(age(s.host.staleSince, rd.now), justNow, "<1m", 1))}
	}
	w, waited := rowWords(s, rd.now), ""
	if s.waitsForPerson() || s.Attention == fleet.SubAgent {
		waited = age(s.waitingSince(), rd.now)
	}
	line := func(words string) ui.Line {
		if words != "" && waited == justNow {
			return ui.Line{ink.Span(words)}
		}
		return ui.Line{}.Add(ui.Gap(1), ink.Span(words)).Add(ui.Gap(1), ink.Span(waited))
	}
	if narrow && w.sign == "" && !s.Unattended && s.blocker() == s {
		return line("")
	}
	room := width - ansi.StringWidth(s.Name) - 1
	if r.group.mission == nil && !s.host.isLocal() {
		room -= len(s.host.suffix()) + 1
	}
	// The longest forms give way to the marks and the tags, and keep apart from the name.
	spare := room - 1
	if _, signs := rd.workLines(s); len(signs) > 0 {
		spare -= signs.Width() + 1
	}
	for _, tag := range rd.tags(r) {
		spare -= tag.Width() + 1
	}
	const minDetailWidth = 10
	long := w.String()
	if excess := line(long).Width() - spare; excess <= 0 || ansi.StringWidth(w.detail)-excess >= minDetailWidth {
		return line(ansi.Truncate(long, ansi.StringWidth(long)-max(excess, 0), "…"))
	}
	// A long name gives way to a plain word, but only to the sign of a longer one.
	if !narrow && line(w.word).Width() <= stateColumnWidth {
		return line(w.word)
	}
	return ui.FirstThatFits(room, line(w.word), ui.Line{ink.Span(w.word)}, line(cmp.Or(w.brief, w.sign)), line(w.sign))
}
