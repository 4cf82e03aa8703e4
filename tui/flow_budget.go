package tui

import (
	"cmp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

func (f *flows) editBudget(m *mission) tea.Cmd {
	dollars := f.NewLineInput("", "in all, or none")
	fields := []ui.Field{{Label: "Dollars", Control: dollars}}
	form := f.NewForm("Budget of "+m.Name, "set", func() []ui.Field { return fields }, func() tea.Cmd {
		typed := strings.TrimSpace(dollars.Value())
		if typed == "" {
			return nil
		}
		request := api.BudgetRequest{Mission: string(m.ID), Budget: strings.TrimPrefix(typed, "$")}
		return call(f.requests, m.host, "Changing "+m.Name, api.SetBudget, request, func(changed api.Mission) tea.Cmd {
			if changed.BudgetSpent {
				f.status.inform(m.Name + " has spent that already, so its Workers are paused.")
			}
			return nil
		})
	})
	effect := "Once the budget is spent, its Workers are paused."
	if m.BudgetSpent {
		effect = "With more, its paused Workers go on."
	}
	form.Note = f.Muted.Span("Spent so far: " + cmp.Or(m.spending(f.Theme).Text, "nothing") + ".\n" + effect)
	return f.open(form)
}
