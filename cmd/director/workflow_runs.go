package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/text"
)

func runsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "runs [RUN]", Short: "List the runs, or describe one with its task and verdicts",
		Example: "  director workflow runs\n  director workflow runs 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(runChoices),
		RunE: a.run(func(args []string) error {
			if len(args) == 1 {
				return relay(a, api.ShowRun, api.RunRef{Run: args[0]}, func(r api.Run) string { return runDetail(r, a.names()) })
			}
			return relay(a, api.ListRuns, api.None{}, func(all []api.Run) string { return runTable(all, a.names()) })
		}),
	}
}

func runTable(all []api.Run, n names) string {
	if len(all) == 0 {
		return "No runs. `director workflow run` starts one."
	}
	rows := [][]string{{"ID", "NAME", "WORKFLOW", "STATE", "FOR", "ROUND", "AUTHOR"}}
	for _, r := range all {
		state, round := string(r.State), "-"
		if r.NeedsYou {
			state += ", needs you"
		}
		if len(r.Rounds) > 0 {
			round = fmt.Sprintf("%d/%d", min(len(r.Rounds), r.MaxRounds), r.MaxRounds)
		}
		author := "-"
		if s, listed := n.sessions[r.Author]; listed {
			author = strconv.Itoa(s.Number)
		}
		rows = append(rows, []string{string(r.ID), r.Name, string(r.Workflow), state, age(r.Since), round, author})
	}
	return table(rows)
}

func runDetail(r api.Run, n names) string {
	parts := []string{fmt.Sprintf("%s\nWorkflow: %s. Author: %s.", outlook(r), r.Workflow, n.session(r.Author)), r.Task}
	for i, round := range r.Rounds {
		verdict := string(round.Verdict) + " by " + n.session(round.Reviewer)
		if round.Verdict == "" {
			verdict = "no verdict"
		} else if round.ByPerson {
			verdict = string(round.Verdict) + " by the person"
		}
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("Round %d, %s: %s\n%s", i+1, round.Commit.Short(), verdict, round.Notes)))
	}
	return strings.Join(parts, "\n\n")
}

func outlook(r api.Run) string { return fmt.Sprintf("Run %q (%s): %s.", r.Name, r.ID, r.Outlook) }

// onRun is a command that takes a RUN and, if rest is 1, a text after it.
func (a *app) onRun(cmd *cobra.Command, rest int, do func(run string, rest []string) error) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = takes(rest, rest+1), a.completing(runChoices)
	cmd.RunE = a.run(func(args []string) error {
		switch {
		case len(args) > rest:
			return do(args[0], args[1:])
		case caller() == "":
			return api.Usage(fmt.Errorf("this is not running inside a Director session, so name a run to %s: see `director workflow runs`", cmd.Name()))
		default:
			return do("self", args)
		}
	})
	return cmd
}

// lastWord is the outlook, and tells a session that nothing is left for it to do.
func lastWord(r api.Run) string {
	if caller() != "" {
		return "Recorded. Director takes it from here: end your turn."
	}
	return outlook(r)
}

func submitCommand(a *app) *cobra.Command {
	return a.onRun(&cobra.Command{
		Use: "submit [RUN]", Short: "Put the author's last commit up for review", Example: "  director workflow submit",
	}, 0, func(run string, _ []string) error { return relay(a, api.Submit, api.RunRef{Run: run}, lastWord) })
}

// seenFlag adds the flag that names the commit which the caller has looked at.
func seenFlag(cmd *cobra.Command, commit *string) *cobra.Command {
	cmd.Flags().StringVar(commit, "commit", "", "refuse unless this `commit`, the one that you saw, is still the run's latest")
	// An empty variable in a script must not turn the check off.
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if cmd.Flags().Changed("commit") && *commit == "" {
			return errors.New("--commit needs a commit's name")
		}
		return nil
	}
	return cmd
}

func approveCommand(a *app) *cobra.Command {
	var req api.Judgement
	cmd := a.onRun(&cobra.Command{
		Use: "approve [RUN]", Short: "Approve the commit that is in review, as its reviewer or the person",
		Example: `  director workflow approve --notes "The tests pass"
  director workflow approve 4 --commit 3f9a1c2`,
	}, 0, func(run string, _ []string) error {
		req.Run = run
		return relay(a, api.Approve, req, lastWord)
	})
	cmd.Flags().StringVar(&req.Notes, "notes", "", "`text` to keep with the verdict")
	return seenFlag(cmd, &req.Commit)
}

func rejectCommand(a *app) *cobra.Command {
	var commit string
	return seenFlag(a.onRun(&cobra.Command{
		Use: "reject [RUN] TEXT|-", Short: "Send the commit that is in review back to its author, with its defects",
		Example: `  director workflow reject "total.go:41 rounds before it sums"`,
	}, 1, func(run string, rest []string) error {
		defects, err := textArgument(rest[0])
		if err != nil {
			return err
		}
		return relay(a, api.Reject, api.Judgement{Run: run, Notes: defects, Commit: commit}, lastWord)
	}), &commit)
}

func landCommand(a *app) *cobra.Command {
	var commit string
	return seenFlag(a.onRun(&cobra.Command{
		Use: "land RUN", Short: "Merge exactly the approved commit into the branch that the run started from",
		Long: `Merge exactly the approved commit into the branch that the run started from. Nothing is pushed.
New commits since the approval, a conflict or uncommitted changes in the target are refused, with nothing changed.`,
		Example: "  director workflow land 4",
	}, 0, func(run string, _ []string) error {
		return relay(a, api.Land, api.LandRequest{Run: run, Env: os.Environ(), Commit: commit}, outlook)
	}), &commit)
}

func cancelCommand(a *app) *cobra.Command {
	return a.onRun(&cobra.Command{
		Use: "cancel RUN", Short: "Give a run up: its reviewer is stopped, and its author and worktree stay",
		Example: "  director workflow cancel 4",
	}, 0, func(run string, _ []string) error { return relay(a, api.CancelRun, api.RunRef{Run: run}, outlook) })
}

// seatWords is a session's part in a run, or nothing.
func seatWords(s api.Session) string {
	if s.Run == "" {
		return ""
	}
	return fmt.Sprintf("%s of %s, which is %s", cmp.Or(string(s.Seat), "session"), s.Run, s.RunState)
}

func runChoices(a *app) (all []cobra.Completion) {
	snapshot, _ := ask(a, api.Fleet, api.None{})
	for _, r := range snapshot.Runs {
		all = append(all, cobra.CompletionWithDesc(string(r.ID), text.Line(r.Name)))
	}
	return all
}
