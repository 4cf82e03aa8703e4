package tui

import (
	"director/fleet"
	"director/internal/config"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

func (m *model) drawFooter(g grid.Grid) {
	d := m.dialogs.Top()
	if _, typing := d.(*filterBar); typing {
		return
	}
	if d != nil {
		m.DrawHints(g, d.Hints())
		return
	}
	if m.stage.showing != "" && m.focus == focusElsewhere {
		ui.Write(g, m.Muted.Bold().Span(m.Keys.Label(config.ComeBack)), m.Faint.Span(" comes back here"))
		return
	}
	if filter := m.outline.Filter; filter != "" {
		g = g.After(ui.Write(g.Part(0, 0, g.Width()/3, 1), m.Accent.Span("/"+filter)) + 2)
	}
	var hints []ui.Hint
	for _, name := range footerOrder {
		if label := m.footerLabel(m.keymap.byName[name]); label != "" {
			hints = append(hints, m.Keys.Hint(name, label))
		}
	}
	m.DrawHints(g, append(hints, m.Keys.Hint(ui.Help, "help")))
}

// footerLabel is empty for an action that would do nothing now.
func (m *model) footerLabel(a *action) string {
	s := m.outline.selectedSession()
	switch {
	case a.whyNot(m) != "":
		return ""
	case a.name == goBack:
		label, _ := m.backStep()
		return label
	case a.name == switchView && m.mapOpen:
		return "rail"
	case a.name == openRow && s == nil && m.outline.selectedMission() != nil:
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
