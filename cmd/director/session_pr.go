package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func pullCommand(a *app) *cobra.Command {
	var draft, dryRun, feedback bool
	cmd := &cobra.Command{
		Use: "pr SESSION", Short: "Push a session's branch, and open its pull request",
		Long: `Push a session's branch, and open a pull request against its worktree's base, with its task and its
mission's why. If one is open, the branch is only pushed. It never forces, and refuses uncommitted work.
It needs gh, logged in. Only the person may.

Director then follows the checks and reviews, which session show gives.`,
		Example: `  director session pr 4 --dry-run
  director session pr 4 --draft
  director session pr 4 --feedback`,
		Args: takes(1, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			switch {
			case feedback && (draft || dryRun):
				return api.Usage(errors.New("--feedback pushes and opens nothing, so it takes neither --draft nor --dry-run"))
			case feedback:
				return relay(a, api.SendFeedback, api.SessionRef{Session: args[0]}, receiptWords)
			}
			wish := api.PullWish{Session: args[0], Draft: draft, DryRun: dryRun, Env: os.Environ()}
			if dryRun {
				return relay(a, api.OpenPull, wish, pullPlanWords)
			}
			return relay(a, api.OpenPull, wish, pullResultWords)
		}),
	}
	cmd.Flags().BoolVar(&draft, "draft", false, "open it as a draft")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be done, and ask nothing of the remote")
	cmd.Flags().BoolVar(&feedback, "feedback", false, "push nothing, and give the agent the failed checks and the requests for changes")
	return cmd
}

func pullPlanWords(r api.PullResult) string {
	if r.Existed {
		return fmt.Sprintf("This would push %s to %s, for the open pull request #%d.%s", r.Branch, r.Remote, r.PullRequest.Number, carriedWords(r))
	}
	return fmt.Sprintf("This would push %s to %s, and open a pull request against %s of %s.%s\n\n%s\n\n%s",
		r.Branch, r.Remote, r.Base, r.Repository, carriedWords(r), r.Title, strings.TrimSpace(r.Body))
}

func pullResultWords(r api.PullResult) string {
	deed := fmt.Sprintf("opened #%d against %s", r.PullRequest.Number, r.Base)
	if r.Existed {
		deed = fmt.Sprintf("so updated #%d", r.PullRequest.Number)
	}
	return fmt.Sprintf("Pushed %s to %s, and %s.%s\n%s", r.Branch, r.Remote, deed, carriedWords(r), r.PullRequest.URL)
}

func carriedWords(r api.PullResult) string {
	if r.Carried == 0 {
		return ""
	}
	return fmt.Sprintf(" It also holds %s of %s that the remote's %[2]s lacks.", plural(r.Carried, "commit"), r.Base)
}

// pullWords is nothing if no pull request is known, unless that is for want of an answer.
func pullWords(p api.PullRequest) string {
	if p.Number == 0 && p.Error == "" {
		return ""
	} else if p.Number == 0 {
		return "unknown: " + p.Error
	}
	words := []string{fmt.Sprintf("#%d %s", p.Number, p.State)}
	if p.Checks != fleet.NoChecks {
		words = append(words, "checks "+string(p.Checks))
	}
	if p.Review != fleet.NotReviewed {
		words = append(words, strings.ReplaceAll(string(p.Review), "-", " "))
	}
	if p.URL != "" {
		words = append(words, p.URL)
	}
	if p.Error != "" {
		return strings.Join(words, ", ") + " (may be old: " + p.Error + ")"
	}
	return strings.Join(words, ", ")
}
