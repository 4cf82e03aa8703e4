package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
	"director/internal/conversation"
)

func outputCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "output [SESSION]", Short: "Print the whole of a session's last answer",
		Example: "  director session output 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.ShowOutput, ref, func(o api.Output) string { return o.Text })
		}),
	}
}

func transcriptCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "transcript [SESSION]", Short: "Print a session's conversation",
		Long: `Print the conversation that a session is in, or ended in, from its agent's own log.
A tool call takes one line. The JSON has its input and output too, and what each request used.`,
		Example: `  director session transcript 4 --last 2
  director session transcript 4 --json`,
		Args: takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
	}
	show := transcriptFlags(a, cmd)
	cmd.RunE = a.onSession(func(ref api.SessionRef) error { return show(api.TranscriptRef{Session: ref.Session}) })
	return cmd
}

// transcriptFlags returns the function that prints as they say.
func transcriptFlags(a *app, cmd *cobra.Command) func(api.TranscriptRef) error {
	turns := cmd.Flags().Int("last", 0, "print only this `number` of turns, each a prompt and all that follows it")
	return func(ref api.TranscriptRef) error {
		if cmd.Flags().Changed("last") && *turns < 1 {
			return api.Usage(errors.New("--last takes a number of turns, from 1"))
		}
		if ref.ID != "" {
			ref.Env = os.Environ()
		}
		t, err := readTurns(a, ref, *turns)
		if err != nil {
			return err
		}
		return show(a, t, transcriptWords(t))
	}
}

type transcript struct {
	Conversation string               `json:"conversation"`
	Agent        fleet.AgentName      `json:"agent"`
	Entries      []conversation.Entry `json:"entries"`
}

// readTurns reads back from the end until it has the turns, or for 0 all of them.
func readTurns(a *app, ref api.TranscriptRef, turns int) (t transcript, err error) {
	var pages [][]conversation.Entry
	isPrompt := func(e conversation.Entry) bool { return e.Kind == conversation.Prompt }
	for req, prompts := (api.TranscriptRequest{TranscriptRef: ref, Position: conversation.End, Backward: true}), 0; req.Position > 0; {
		page, err := ask(a, api.ReadTranscript, req)
		if err != nil {
			return t, err
		} else if pages != nil && page.ID != t.Conversation {
			return t, errors.New("the session began another conversation while this was read: try again")
		}
		t.Conversation, t.Agent, req.Position = page.ID, page.Agent, page.Start
		for i, e := range slices.Backward(page.Entries) {
			if isPrompt(e) {
				prompts++
			}
			if turns > 0 && prompts == turns {
				page.Entries, req.Position = page.Entries[i:], 0
				break
			}
		}
		pages = append(pages, page.Entries)
	}
	slices.Reverse(pages)
	t.Entries = slices.DeleteFunc(conversation.Join(pages...), func(e conversation.Entry) bool { return e.Kind == conversation.Tool && !e.Shown() })
	return t, nil
}

func transcriptWords(t transcript) string {
	var words strings.Builder
	var last conversation.Kind
	for _, e := range t.Entries {
		if !e.Shown() {
			continue
		}
		if last != "" && (last != conversation.Tool || e.Kind != last) {
			words.WriteString("\n")
		}
		switch last = e.Kind; {
		case e.Spoken():
			fmt.Fprintf(&words, "## %s, %s\n%s\n", e.Kind, clock(e.Time), e.Text)
		case e.Failed:
			fmt.Fprintf(&words, "[%s, failed] %s\n", e.Tool, e.Text)
		default:
			fmt.Fprintf(&words, "[%s] %s\n", cmp.Or(e.Tool, string(e.Kind)), e.Text)
		}
	}
	return cmp.Or(words.String(), "Nothing has been said yet.")
}
