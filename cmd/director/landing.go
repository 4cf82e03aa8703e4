package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func landingCommand(a *app) *cobra.Command {
	cmd := group("landing", "See the queue of work that is to land, and cancel a landing",
		listLandingsCommand(a), cancelLandingCommand(a))
	cmd.Long = "`director session land`, `team land` and `workflow land` put work in its repository's queue."
	return cmd
}

func listLandingsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the landings in the queues, and the latest that have ended",
		Example: "  director landing list", Args: takes(0, 0),
		RunE: a.run(func([]string) error {
			return relay(a, api.ListLandings, api.None{}, func(all []api.Landing) string {
				if len(all) == 0 {
					return "No landings. `director session land` starts one."
				}
				rows := [][]string{{"ID", "SESSION", "STATE", "FOR", "BASE", "COMMIT", "REASON"}}
				for _, l := range all {
					rows = append(rows, []string{string(l.ID), l.Name, string(l.State), age(l.Since), l.Base, orDash(l.Commit.Short()), l.Reason})
				}
				return table(rows)
			})
		}),
	}
}

func planWords(p api.LandingPlan) string {
	lines := []string{fmt.Sprintf("%s is %s ahead of %s, and %d behind.", p.Branch, plural(p.Ahead, "commit"), p.Base, p.Behind)}
	if p.Uncommitted > 0 {
		lines = append(lines, "Uncommitted: "+plural(p.Uncommitted, "file"))
	}
	if len(p.Conflicts) > 0 {
		lines = append(lines, "Conflicts: "+strings.Join(p.Conflicts, ", "))
	}
	for _, check := range p.Checks {
		lines = append(lines, "Check: "+check)
	}
	if p.Queued > 0 {
		lines = append(lines, "Before it in the queue: "+plural(p.Queued, "landing"))
	}
	if p.Refusal != "" {
		lines = append(lines, "It would be refused: "+p.Refusal)
	}
	return strings.Join(lines, "\n")
}

func cancelLandingCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "cancel SESSION|ID", Short: "Take a landing out of its queue, and end its check",
		Example: "  director landing cancel 4",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.CancelLanding, api.SessionRef{Session: args[0]}, func(l api.Landing) string {
				return fmt.Sprintf("Cancelled the landing of %s. Nothing has landed on %s.", l.Name, l.Base)
			})
		}),
	}
}
