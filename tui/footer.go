package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/config"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// status is what the dashboard has to say to the person.
type status struct {
	// message stays until a key is pressed.
	message string
	failed  bool
	caption string
	// read is the daemons' warnings that the person has put away.
	read map[string]bool
}

func (s *status) inform(message string) { s.message, s.failed = message, false }

func (s *status) fail(err error) { s.message, s.failed = err.Error(), true }

func (s *status) dismiss() { s.message = "" }

func (m *model) unreadWarnings() []string {
	var unread []string
	for _, h := range m.hosts[1:] {
		if h.linkErr != nil && !h.errDismissed {
			unread = append(unread, h.linkWarning())
		}
	}
	for _, h := range m.hosts {
		for _, warning := range h.snapshot.Warnings {
			if warning = strings.TrimSpace(h.suffix() + " " + warning); !m.status.read[warning] {
				unread = append(unread, warning)
			}
		}
	}
	// A run asks through its author's row, unless that has ended.
	for _, r := range m.board.runs {
		author, news := m.board.byID[r.Author], r.Name+" is "+string(r.State)+": "+m.keys.Label(workflows)+" shows the run."
		if r.NeedsYou && (author == nil || !author.live()) && !m.status.read[news] {
			unread = append(unread, news)
		}
	}
	if n := len(m.board.lost); n > 0 && m.dialog() == nil {
		if offer := lostSessionsText(n) + " " + m.keys.Label(restore) + " restores."; !m.status.read[offer] {
			unread = append(unread, offer)
		}
	}
	return unread
}

func (m *model) dismissWarnings() tea.Cmd {
	for _, warning := range m.unreadWarnings() {
		m.status.read[warning] = true
	}
	for _, h := range m.hosts {
		h.errDismissed = h.linkErr != nil
	}
	return nil
}

func (m *model) readCaptions() tea.Cmd {
	if m.options.Captions == nil {
		return nil
	}
	return func() tea.Msg {
		select {
		case <-m.runner.ctx.Done():
			return nil
		case caption, open := <-m.options.Captions:
			if !open {
				return nil
			}
			return ui.Callback(func() tea.Cmd {
				m.status.caption = caption
				return m.readCaptions()
			})
		}
	}
}

// notes is the lines above the keys, the most urgent first.
func (m *model) notes(width, most int) []ui.Line {
	var lines []ui.Line
	add := func(s ui.Span) { lines = append(lines, ui.Excerpt(s, width, most-len(lines))...) }
	if m.status.failed {
		add(m.Warning.Span(m.status.message))
	} else {
		add(m.Text.Span(m.status.message))
	}
	add(m.Muted.Span(m.requests.progress(m.env.now())))
	add(m.Warning.Span(m.hosts[0].linkWarning()))
	for _, warning := range m.unreadWarnings() {
		add(m.Warning.Span(warning))
	}
	add(m.Accent.Span(m.status.caption))
	return lines
}

func (m *model) drawFooter(g grid.Grid) {
	d := m.dialog()
	if _, typing := d.(*filterBar); typing {
		return
	}
	if d != nil {
		m.DrawHints(g, d.Hints())
		return
	}
	if m.stage.showing != "" && m.focus == focusElsewhere {
		ui.Write(g, m.Muted.Bold().Span(m.keys.Label(config.ComeBack)), m.Faint.Span(" comes back here"))
		return
	}
	if filter := m.outline.Filter; filter != "" {
		g = g.After(ui.Write(g.Part(0, 0, g.Width()/3, 1), m.Accent.Span("/"+filter)) + 2)
	}
	var hints []ui.Hint
	for _, name := range footerOrder {
		if label := m.footerLabel(m.keys.byName[name]); label != "" {
			hints = append(hints, m.keys.Hint(name, label))
		}
	}
	m.DrawHints(g, append(hints, m.keys.Hint(ui.Help, "help")))
}

// footerLabel is empty for an action that would do nothing now.
func (m *model) footerLabel(a *action) string {
	s := m.outline.selected().session
	switch {
	case a.whyNot(m) != "":
		return ""
	case a.name == goBack:
		label, _ := m.backStep()
		return label
	case a.name == switchView && m.mapOpen:
		return "rail"
	case a.name == openRow && s == nil && m.selectedMission() != nil:
		return "edit"
	case a.name == openRow && s == nil:
		return "fold"
	case a.name == stopRow && (s == nil || !s.live()):
		return "remove"
	case a.name == reply && s.State == fleet.Blocked:
		return "answer"
	case a.name == restart && s.live(), a.name == showTasks && s != nil,
		a.name == "diff" && s.FilesChanged == 0, a.name == workflows && (s == nil || s.run == nil):
		return ""
	case a.name == workflows && s.run.State == fleet.Approved:
		return "land"
	default:
		return a.label
	}
}
