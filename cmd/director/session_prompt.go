package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func promptCommand(a *app) *cobra.Command {
	var cancel, list bool
	var id string
	var cmd *cobra.Command
	cmd = &cobra.Command{
		Use: "prompt SESSION TEXT|-", Short: "Give a session its next prompt",
		Long: `Give a session its next prompt, and say whether it was submitted or is queued.

A prompt waits, across restarts too, until the session is seen to be at its prompt, with nothing
half typed and nobody scrolled back. It never answers a dialog or a question. While it waits,
session show says why, and it can be edited or taken back.`,
		Example: `  director session prompt 4 "Now add tests"
  git diff | director session prompt reviewer -
  director session prompt 4 --list
  director session prompt 4 --id k3x9m2ab "Now add tests, and run them"
  director session prompt 4 --cancel`,
		Args: takes(1, 2), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			switch {
			case (cancel || list) != (len(args) == 1):
				return api.Usage(errors.New("prompt takes a session, and then either TEXT or --cancel or --list"))
			case cmd.Flags().Changed("id") && id == "":
				return api.Usage(errors.New("--id needs a prompt's id, which --list gives"))
			case list:
				return relay(a, api.ListPrompts, api.SessionRef{Session: args[0]}, queuedWords)
			case cancel && id != "":
				return relay(a, api.TakePromptBack, api.PromptRef{Session: args[0], Prompt: fleet.PromptID(id)}, takenBackWords)
			case cancel:
				return relay(a, api.Unqueue, api.SessionRef{Session: args[0]}, takenBackWords)
			}
			text, err := textArgument(args[1])
			if err == nil {
				err = fleet.CheckPrompt(text)
			}
			if err != nil {
				return err
			}
			if id != "" {
				return relay(a, api.EditPrompt, api.PromptChange{Session: args[0], Prompt: fleet.PromptID(id), Text: text}, queuedWords)
			}
			return relay(a, api.Prompt, api.PromptRequest{Session: args[0], Text: text}, receiptWords)
		}),
	}
	cmd.Flags().BoolVar(&cancel, "cancel", false, "take the session's queued prompts back, and print them")
	cmd.Flags().BoolVar(&list, "list", false, "print the session's queued prompts, with their ids")
	cmd.Flags().StringVar(&id, "id", "", "give TEXT to the queued prompt with this `id`, or cancel only that one")
	cmd.MarkFlagsMutuallyExclusive("list", "cancel")
	cmd.MarkFlagsMutuallyExclusive("list", "id")
	return cmd
}

func receiptWords(r api.Receipt) string {
	switch {
	case r.Submitted:
		return "The prompt was submitted."
	case r.Queued:
		return "The prompt is queued, as " + r.Reason + "."
	}
	return "The prompt did not go in, as " + r.Reason + "."
}

func queuedWords(prompts []api.QueuedPrompt) string {
	var lines []string
	for _, p := range prompts {
		heading := string(p.ID)
		if p.From != "" {
			heading += ", from session " + string(p.From)
		}
		lines = append(lines, heading+":", "  "+strings.ReplaceAll(p.Text, "\n", "\n  "))
	}
	return cmp.Or(strings.Join(lines, "\n"), "No prompt is queued.")
}

func takenBackWords(taken api.TakenBack) string {
	lines := []string{label(taken.Session) + " has " + cmp.Or(count(taken.Queued, "queued prompt"), "no queued prompts") + "."}
	for _, prompt := range taken.Cancelled {
		lines = append(lines, "Taken back:", "  "+strings.ReplaceAll(prompt, "\n", "\n  "))
	}
	return strings.Join(lines, "\n")
}

func dialogCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "dialog [SESSION]", Short: "Show what a blocked session asks, and its options",
		Example: "  director session dialog 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.ShowDialog, ref, func(d api.Dialog) string {
				var rows [][]string
				for _, o := range d.Options {
					rows = append(rows, []string{"", strconv.Itoa(o.Number), o.Label, o.Detail})
				}
				heading := fmt.Sprintf("%s (dialog %s): %s\n", d.Kind, d.ID, d.Question)
				if strings.Contains(d.Text, "\n") {
					heading += "\n" + d.Text + "\n\n"
				}
				return heading + table(rows)
			})
		}),
	}
}

func nowWords(s api.Session) string { return fmt.Sprintf("%s is %s.", label(s), stateWords(s)) }

func answerCommand(a *app) *cobra.Command {
	var dialog string
	cmd := &cobra.Command{
		Use: "answer SESSION CHOICE", Short: "Answer the dialog that a session has open",
		Long: `Answer the dialog that a session has open, with an option's number or text, or in your own words
where the dialog takes those. A session may answer the questions of those who answer to it.
Only a person approves a permission, unless supervision.may_approve is on.`,
		Example: `  director session answer 4 2
  director session answer schema "Always EUR" --dialog 5f0c21aa`,
		Args: takes(2, 2), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.Answer, api.AnswerRequest{Session: args[0], Choice: args[1], Dialog: dialog}, func(s api.Session) string {
				return "Answered. " + nowWords(s)
			})
		}),
	}
	cmd.Flags().StringVar(&dialog, "dialog", "", "answer only the dialog with this `id`, which session dialog gives")
	return cmd
}

func interruptCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "interrupt [SESSION]", Short: "End a session's turn, as Esc or ctrl+c would",
		Long:    "End a session's turn, as Esc or ctrl+c would. It fails if the turn is seen to go on.",
		Example: "  director session interrupt 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error { return relay(a, api.Interrupt, ref, nowWords) }),
	}
}
