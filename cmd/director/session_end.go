package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func stopCommand(a *app) *cobra.Command {
	var req api.StopRequest
	var remove bool
	cmd := &cobra.Command{
		Use: "stop [SESSION...]", Short: "End a session's processes, and keep its row and last screen",
		Long: `End a session's processes, and keep its row and last screen. Workers end before their Supervisors.
With --remove, one whose worktree has unmerged work is stopped and kept, and an author's Reviewers go with it.` + severalHelp,
		Example: `  director session stop 4 --reason "done with it"
  director session stop 4 5 schema --remove
  director session stop design --hand-to triage`,
		Args: cobra.ArbitraryArgs, ValidArgsFunction: a.completingSessions,
		RunE: a.onSessions(func(refs []string) error {
			if !a.json && !req.Team && req.Heir == "" {
				if err := printFallout(a, refs, remove); err != nil {
					return err
				}
			}
			if len(refs) > 1 || remove {
				return endSessions(a, api.EndRequest{Sessions: refs, Stop: true, Reason: req.Reason, Team: req.Team, Heir: req.Heir, Remove: remove, WithReviewers: true})
			}
			req.Session = refs[0]
			return relay(a, api.Stop, req, stoppedWords)
		}),
	}
	cmd.Flags().StringVar(&req.Reason, "reason", "", "`text` to show on the row")
	cmd.Flags().BoolVar(&req.Team, "team", false, "stop all who answer to it too")
	cmd.Flags().StringVar(&req.Heir, "hand-to", "", "first hand its team over to this `session`")
	cmd.Flags().BoolVar(&remove, "remove", false, "then remove it, with its worktree if that is clean and merged")
	cmd.MarkFlagsMutuallyExclusive("team", "hand-to")
	a.completeFlag(cmd, "hand-to", sessionChoices)
	return cmd
}

func stoppedWords(s api.Session) string { return fmt.Sprintf("%s has %s.", label(s), s.State) }

// printFallout names the Workers that outlast the sessions. A team cannot be handed over once its Supervisor is removed.
func printFallout(a *app, refs []string, removing bool) error {
	sessions, err := a.findSessions(refs)
	if err != nil {
		return err
	}
	for _, s := range sessions {
		exposed, err := ask(a, api.Fallout, api.SessionRef{Session: string(s.ID)})
		if err != nil {
			return err
		}
		var labels []string
		for _, worker := range exposed {
			if !slices.ContainsFunc(sessions, func(other api.Session) bool { return other.ID == worker.ID }) {
				labels = append(labels, label(worker))
			}
		}
		if len(labels) == 0 {
			continue
		}
		advice := fmt.Sprintf("`director session handover %s HEIR` gives them another.", s.ID)
		if removing {
			advice = "`director session supervisor` gives each another."
		}
		if err := printText("These lose their Supervisor, and turn red when they need input: " + strings.Join(labels, ", ") + ".\n" + advice); err != nil {
			return err
		}
	}
	return nil
}

// endSessions prints what was done, and then fails if anything was not.
func endSessions(a *app, req api.EndRequest) error {
	all, err := ask(a, api.End, req)
	if err != nil {
		return err
	}
	var words, failures []string
	for _, e := range all {
		switch {
		case e.Error == "" && req.Remove:
			words = append(words, removedWords(e.RemovedSession, req.KeepWorktree))
		case e.Error == "":
			words = append(words, stoppedWords(e.Session))
		case req.Stop && e.State.Ended():
			words, failures = append(words, stoppedWords(e.Session)), append(failures, label(e.Session)+" is kept: "+e.Cause())
		default:
			failures = append(failures, failureWords(e.Session, e.Error))
		}
	}
	return cmp.Or(show(a, all, strings.Join(words, "\n")), joinFailures(failures))
}

func removedWords(s api.RemovedSession, keptWorktree bool) string {
	if s.Worktree != "" && !keptWorktree {
		return "Removed " + label(s.Session) + " and its worktree." + removalWords(s.Removal)
	}
	return "Removed " + label(s.Session) + "."
}

func removeCommand(a *app) *cobra.Command {
	var req api.RemoveRequest
	cmd := &cobra.Command{
		Use: "remove [SESSION...]", Aliases: []string{"rm"}, Short: "Remove a session that has ended",
		Long:    "Remove a session that has ended, and delete the worktree that was made for it, which must be clean, merged and unused." + severalHelp,
		Example: "  director session remove 4",
		Args:    cobra.ArbitraryArgs, ValidArgsFunction: a.completingSessions,
		RunE: a.onSessions(func(refs []string) error {
			if len(refs) > 1 {
				return endSessions(a, api.EndRequest{Sessions: refs, Remove: true, Force: req.Force, KeepWorktree: req.KeepWorktree})
			}
			req.Session = refs[0]
			return relay(a, api.Remove, req, func(s api.RemovedSession) string { return removedWords(s, req.KeepWorktree) })
		}),
	}
	cmd.Flags().BoolVar(&req.Force, "force", false, "give up what is uncommitted in its worktree, and keep its commits under refs")
	cmd.Flags().BoolVar(&req.KeepWorktree, "keep-worktree", false, "leave its worktree as it is")
	cmd.MarkFlagsMutuallyExclusive("force", "keep-worktree")
	return cmd
}
