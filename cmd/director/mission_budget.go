package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func missionBudgetCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "budget MISSION DOLLARS|none", Short: "Limit what a mission may spend",
		Long: `Limit what a mission may spend, counting what it has spent already. Only the person may.
At 80% its lead is told. Once it is spent, its Workers are paused and agents can spawn no more. Raising it lets all that was paused go on.`,
		Example: `  director mission budget billing 25
  director mission budget billing none`,
		Args: takes(2, 2), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.SetBudget, api.BudgetRequest{Mission: args[0], Budget: args[1]}, budgetWords)
		}),
	}
}

func budgetWords(m api.Mission) string {
	if !m.BudgetUSD.Known {
		return "Mission " + m.Name + " has no budget."
	}
	words := fmt.Sprintf("Mission %s has spent %s of %s.", m.Name, m.Usage.CostUSD.Value, m.BudgetUSD.Value)
	if m.BudgetSpent {
		words += " Its Workers are paused."
	}
	if m.Usage.Unpriced {
		words += " What has no price does not count: see `director usage --by model`."
	}
	return words
}
