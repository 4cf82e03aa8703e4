package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func stopCommand(a *app) *cobra.Command {
	var req api.StopRequest
	cmd := &cobra.Command{
		Use: "stop [SESSION]", Short: "End a session's processes, and keep its row and last screen",
		Example: `  director session stop 4 --reason "done with it"
  director session stop design --hand-to triage`,
		Args: takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			req.Session = ref.Session
			if !a.json && !req.Team && req.Heir == "" {
				if err := relay(a, api.Fallout, ref, falloutWords); err != nil {
					return err
				}
			}
			return relay(a, api.Stop, req, stoppedWords)
		}),
	}
	cmd.Flags().StringVar(&req.Reason, "reason", "", "`text` to show on the row")
	cmd.Flags().BoolVar(&req.Team, "team", false, "stop all who answer to it too")
	cmd.Flags().StringVar(&req.Heir, "hand-to", "", "first put its direct reports under this `session`")
	cmd.MarkFlagsMutuallyExclusive("team", "hand-to")
	a.completeFlag(cmd, "hand-to", sessionChoices)
	return cmd
}

func stoppedWords(s api.Session) string { return fmt.Sprintf("%s has %s.", label(s), s.State) }

func falloutWords(exposed []api.Session) string {
	if len(exposed) == 0 {
		return ""
	}
	var labels []string
	for _, s := range exposed {
		labels = append(labels, label(s))
	}
	return fmt.Sprintf("These lose their Supervisor, and turn red when they need input: %s.\n"+
		"`director session handover %s HEIR` gives them another.", strings.Join(labels, ", "), exposed[0].Supervisor)
}

func removeCommand(a *app) *cobra.Command {
	var req api.RemoveRequest
	cmd := &cobra.Command{
		Use: "remove [SESSION]", Aliases: []string{"rm"}, Short: "Drop a session that has ended",
		Long:    "Drop a session that has ended, and delete the worktree that was made for it, which must be clean, merged and unused.",
		Example: "  director session remove 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			req.Session = ref.Session
			return relay(a, api.Remove, req, func(s api.RemovedSession) string {
				if s.Worktree != "" && !req.KeepWorktree {
					return "Removed " + label(s.Session) + " and its worktree." + removalWords(s.Removal)
				}
				return "Removed " + label(s.Session) + "."
			})
		}),
	}
	cmd.Flags().BoolVar(&req.Force, "force", false, "give up what is uncommitted in its worktree, and keep its commits under refs")
	cmd.Flags().BoolVar(&req.KeepWorktree, "keep-worktree", false, "leave its worktree as it is")
	cmd.MarkFlagsMutuallyExclusive("force", "keep-worktree")
	return cmd
}
