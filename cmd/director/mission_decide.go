package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func missionDecideCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "decide MISSION TEXT|-", Short: "Record a decision, which new sessions on the mission are told",
		Example: `  director mission decide billing "Totals are kept in minor units"`,
		Args:    takes(2, 2), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			text, err := textArgument(args[1])
			if err != nil {
				return err
			}
			return relay(a, api.Decide, api.DecisionRequest{Mission: args[0], Text: text}, func(m api.Mission) string {
				return fmt.Sprintf("Recorded decision %d of mission %s.", len(m.Decisions), m.Name)
			})
		}),
	}
}

func decisionRows(decisions []api.Decision) (rows [][]string) {
	for _, d := range decisions {
		rows = append(rows, []string{"", d.At.Local().Format("Jan 2 15:04"), cmp.Or(d.Name, "the person") + ": " + d.Text})
	}
	return rows
}
