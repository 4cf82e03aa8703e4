package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func landWorkCommand(a *app) *cobra.Command {
	var req api.LandWorkRequest
	var dryRun bool
	cmd := &cobra.Command{
		Use: "land SESSION...", Short: "Merge each session's commits into its base, once they pass the check",
		Long: `Merge each session's commits into its base, in turn, once they pass worktrees.check. Nothing is pushed.
A conflict or a failed check lands nothing, and goes to the author. The exit status is 1 if any did not land.
The landings go on if this command is interrupted: see ` + "`director landing`.",
		Example: `  director session land schema docs --squash --remove
  director session land 4 --commit "Round totals once"`,
		Args: takes(1, math.MaxInt), ValidArgsFunction: a.completing(sessionChoices),
	}
	cmd.RunE = a.run(func(args []string) error {
		if cmd.Flags().Changed("commit") && req.Message == "" {
			return api.Usage(errors.New("--commit needs a message"))
		}
		if dryRun && len(args) > 1 {
			return api.Usage(errors.New("--dry-run takes one session, since each landing changes the base for the next"))
		} else if dryRun {
			return relay(a, api.PlanLanding, api.SessionRef{Session: args[0]}, planWords)
		}
		req.Sessions, req.Env = args, os.Environ()
		landings, err := ask(a, api.LandWork, req)
		if err != nil {
			return err
		}
		return showLandings(a, landings, landings...)
	})
	cmd.Flags().BoolVar(&req.Squash, "squash", false, "land each session's work as one commit")
	cmd.Flags().BoolVar(&req.Remove, "remove", false, "stop and remove each session that has landed, with its worktree")
	cmd.Flags().StringVar(&req.Message, "commit", "", "first commit any uncommitted work, with this `message`")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what landing one session's work would do, and change nothing")
	return cmd
}

func teamLandCommand(a *app) *cobra.Command {
	var req api.TeamLandRequest
	cmd := &cobra.Command{
		Use: "land SESSION", Short: "Merge a Worker's commits into this session's own branch",
		Long: `Merge a Worker's commits into this session's own branch, which Director must have made, once they pass worktrees.check.
Commit your own changes first. A conflict or a failed check lands nothing, and goes to the Worker.
If this command is cut off, the landing goes on, and its outcome comes as mail.`,
		Example: "  director team land schema",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			req.Session = args[0]
			landing, err := ask(a, api.TeamLand, req)
			if err != nil {
				return err
			}
			return showLandings(a, landing, landing)
		}),
	}
	cmd.Flags().BoolVar(&req.Squash, "squash", false, "land the work as one commit")
	return cmd
}

// showLandings prints an answer, and then fails if any of its landings did.
func showLandings[T any](a *app, answer T, landings ...api.Landing) error {
	var words, failures []string
	for _, l := range landings {
		if l.State != fleet.LandingDone {
			failures = append(failures, fmt.Sprintf("%s has not landed: %s", l.Name, l.Reason))
		}
		if l.State == fleet.LandingDone || l.Output != "" {
			words = append(words, landingWords(l))
		}
	}
	if err := show(a, answer, strings.Join(words, "\n")); err != nil || len(failures) == 0 {
		return err
	}
	return errors.New(strings.Join(failures, "; "))
}

func landingWords(l api.Landing) string {
	if l.State != fleet.LandingDone {
		return fmt.Sprintf("This has gone to %s:\n  %s", l.Name, strings.ReplaceAll(l.Output, "\n", "\n  "))
	}
	words := fmt.Sprintf("%s has landed on %s, which is at %s", l.Name, l.Base, l.Commit.Short())
	if l.Reason != "" {
		words += " (" + l.Reason + ")"
	}
	if l.Removed {
		words += ". It has been removed, with its worktree"
	}
	return words + "."
}
