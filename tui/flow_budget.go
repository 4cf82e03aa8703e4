package tui

import (
	"cmp"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
)

func (f *flows) editBudget(m *mission) tea.Cmd {
	editor := f.NewLineEditor("Budget of "+m.Name, "", func(typed string) tea.Cmd {
		if typed = strings.TrimSpace(typed); typed == "" {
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
	effect := "Once that is spent, its Workers are paused."
	if m.BudgetSpent {
		effect = "With more, its paused Workers go on."
	}
	editor.Note = f.Muted.Span("Spent: " + cmp.Or(costText(m.Usage.Usage()), "nothing") + ". Budget: " + m.budgetText() + ".\nType the total in dollars, or none. " + effect)
	return f.open(editor)
}
