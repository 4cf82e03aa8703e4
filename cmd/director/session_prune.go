package main

import (
	"github.com/spf13/cobra"

	"director/internal/api"
)

func pruneCommand(a *app) *cobra.Command {
	var req api.PruneRequest
	cmd := &cobra.Command{
		Use: "prune", Short: "Remove the sessions that have ended, and keep those with unmerged work",
		Long: `Remove the sessions that have ended, with their worktrees. It keeps and names each that has unmerged work,
can be restored, has an open run, a landing or a queued prompt, crashed in a turn, or has a team that goes on.`,
		Example: "  director session prune --dry-run",
		Args:    takes(0, 0),
		RunE:    a.run(func([]string) error { return relay(a, api.Prune, req, pruningWords) }),
	}
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "only list what it would remove and keep")
	return cmd
}

func pruningWords(p api.Pruning) string {
	switch {
	case len(p.Steps) == 0:
		return "No session has ended."
	case p.Done:
		return stepsTable(p.Steps, true)
	default:
		return stepsTable(p.Steps, false) + "Nothing has been done."
	}
}
