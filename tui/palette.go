package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/tui/internal/ui"
)

// openPalette finds an action, a session or a mission by name. What cannot be done now comes last, and says why.
func (m *model) openPalette() tea.Cmd {
	f, selected := m.flows, m.outline.selected()
	p := f.NewSearch("Find", "an action, a session or a mission")
	var refused []ui.Choice
	for _, a := range f.paletteActions(onRail) {
		c := f.actionChoice(a, func() tea.Cmd {
			if a.whyNot != nil && selected.group != nil && m.outline.selected().id() != selected.id() {
				m.status.inform("Nothing was done, as the selected row has gone.")
				return nil
			}
			return m.perform(a)
		})
		if c.WhyNot = a.refusal(m); c.WhyNot == "" {
			p.Add(c)
		} else {
			refused = append(refused, c)
		}
	}
	for _, s := range m.hosts.board.sessions {
		p.Add(f.placeChoice(s))
	}
	for _, mission := range m.hosts.board.missions {
		p.Add(f.missionChoice(mission))
	}
	p.Add(refused...)
	return f.open(p)
}

// openPaletteFor has only the actions that work on a page.
func (f *flows) openPaletteFor(page scope, run func(*action) tea.Cmd) tea.Cmd {
	p, actions := f.NewSearch("Find", "an action"), f.paletteActions(page)
	// The page's own actions matter most.
	slices.SortStableFunc(actions, func(a, b *action) int { return int(a.scope()&onRail - b.scope()&onRail) })
	for _, a := range actions {
		p.Add(f.actionChoice(a, func() tea.Cmd { return run(a) }))
	}
	return f.open(p)
}

func (f *flows) paletteActions(where scope) (actions []*action) {
	for _, s := range firstDayFirst(f.keymap.sections) {
		actions = append(actions, s.actions...)
	}
	return slices.DeleteFunc(actions, func(a *action) bool { return a.scope()&where == 0 || a.name == ui.Palette })
}

func (f *flows) actionChoice(a *action, pick func() tea.Cmd) ui.Choice {
	key := append(f.Keys.Labels(a.name), "")[0]
	return ui.Choice{Mark: ui.Gap(1), Label: a.help, Name: string(a.name), Keywords: a.label, Remark: f.Accent.Span(key), Pick: pick}
}

// placeChoice selects a session, wherever it is hidden.
func (f *flows) placeChoice(s *session) ui.Choice {
	c := f.sessionChoice(s, func() tea.Cmd {
		f.outline.show(s.ID)
		return nil
	})
	c.Keywords = strings.Join([]string{s.Name, s.Branch, s.host.Name}, " ")
	return c
}

// missionChoice selects a mission. One that has no heading any more opens its menu.
func (f *flows) missionChoice(m *mission) ui.Choice {
	remark := "mission"
	if m.State != fleet.Active {
		remark = string(m.State) + " mission"
	}
	return ui.Choice{Mark: f.Faint.Span("▾"), Label: m.Name, Remark: f.Faint.Span(remark), Pick: func() tea.Cmd {
		if f.outline.showMission(m.ID) {
			return nil
		}
		return f.openMenuOf(m)
	}}
}
