package main

import (
	"os"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/runs/workflow"
)

func reviewCommand(a *app) *cobra.Command {
	var req api.ReviewRequest
	cmd := &cobra.Command{
		Use: "review [SESSION]", Short: "Put the work in a session's worktree up for review",
		Long: `Put the last commit in a session's worktree before a Reviewer. The session becomes the author of a reviewed run,
and keeps its Supervisor, role and mission. Uncommitted work is refused. The workflow commands act on the run.`,
		Example: "  director session review rounding --reviewer codex",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
	}
	cmd.RunE = a.onSession(func(ref api.SessionRef) error {
		if cmd.Flags().Changed("rounds") && req.Rounds == 0 {
			return api.Usage(workflow.CheckRounds(req.Rounds))
		}
		req.Session, req.Env = ref.Session, os.Environ()
		return relay(a, api.Review, req, outlook)
	})
	cmd.Flags().StringVar((*string)(&req.Reviewer), "reviewer", "", "the reviewer's `agent` (default: the session's)")
	cmd.Flags().StringVar((*string)(&req.ReviewerModel), "reviewer-model", "", "the reviewer's `model`")
	cmd.Flags().IntVar(&req.Rounds, "rounds", 0, "the `number` of reviews before you decide (default: that of standalone-with-review)")
	a.completeFlag(cmd, "reviewer", agentChoices)
	return cmd
}
