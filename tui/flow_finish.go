package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

func (f *flows) offerFinish(m *mission) tea.Cmd {
	return propose(f, m.host, "Finish "+m.Name+"?", api.FinishMission, api.FinishRequest{Mission: string(m.ID)}, func(p *ui.Picker, plan api.Finish) string {
		say(p, true, f.Text, "This completes the mission. It lands nothing.")
		say(p, plan.OpenTasks > 0, f.Warning, "That leaves %s open.", ui.Plural(plan.OpenTasks, "task"))
		stopped, removed := stepNames(plan, func(s api.FinishStep) bool { return s.Stop }), stepNames(plan, func(s api.FinishStep) bool { return s.Remove })
		cancelled := stepNames(plan, func(s api.FinishStep) bool { return s.CancelsRun })
		say(p, len(stopped) > 0, f.Muted, "It stops %s.", joinNames(stopped))
		say(p, len(cancelled) > 0, f.Warning, "It cancels the review of %s.", joinNames(cancelled))
		say(p, len(removed) > 0, f.Muted, "It removes %s, with any worktree.", joinNames(removed))
		for _, step := range plan.Steps {
			say(p, !step.Remove, f.Warning, "It keeps %s: %s.", step.Name, offering(step.Reason, nil))
		}
		p.Add(ui.Choice{Key: "y", Label: "Finish it", Pick: func() tea.Cmd { return f.finish(m) }})
		p.Add(ui.Choice{Key: "l", Label: "Read the whole list", Pick: func() tea.Cmd { return f.readAbove(p, "Finishing "+m.Name, p.Notes...) }})
		return ""
	})
}

func stepNames(finish api.Finish, test func(api.FinishStep) bool) (names []string) {
	for _, step := range finish.Steps {
		if test(step) {
			names = append(names, step.Name)
		}
	}
	return names
}

func (f *flows) finish(m *mission) tea.Cmd {
	return call(f.requests, m.host, "Finishing "+m.Name, api.FinishMission, api.FinishRequest{Mission: string(m.ID), Yes: true}, func(done api.Finish) tea.Cmd {
		message := m.Name + " is complete."
		if kept := stepNames(done, func(s api.FinishStep) bool { return !s.Remove }); len(kept) > 0 {
			message += " Kept " + joinNames(kept) + "."
		}
		f.status.inform(text.Line(message))
		return nil
	})
}
