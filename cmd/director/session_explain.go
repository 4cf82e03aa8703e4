package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

func explainCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "explain [SESSION]", Short: "Give the evidence behind a session's state, role and colour",
		Example: "  director session explain 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error { return relay(a, api.Explain, ref, explanationWords) }),
	}
}

func explanationWords(e api.Explanation) string {
	state := stateWords(e.Session) + ", for " + age(e.Since)
	switch {
	case e.State.Ended():
		state += ", from its process"
	case e.Source != "":
		state += fmt.Sprintf(", from its %s", e.Source)
	}
	rows := [][]string{
		{"session", fmt.Sprintf("%s, %s", label(e.Session), e.Agent)},
		{"role", e.Explanation},
		{"attention", fmt.Sprintf("%s. %s", e.Attention, e.AttentionReason)},
		{"state", state},
		{"detail", e.Detail},
	}
	heading := "options"
	for _, option := range e.Options {
		rows, heading = append(rows, []string{heading, option}), ""
	}
	rows = append(rows, []string{"conversation", e.Conversation})
	words := table(slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }))
	if len(e.Signals) == 0 {
		return words
	}
	rows = [][]string{{"SIGNAL", "SAYS", "RULE", "DETAIL"}}
	for _, signal := range e.Signals {
		says := stateWords(api.Session{State: signal.State, BlockedOn: signal.BlockedOn})
		if signal.State == fleet.Ready {
			says = "at its prompt"
		}
		rows = append(rows, []string{string(signal.Source), says, cmp.Or(signal.Rule, "-"), text.Clip(signal.Detail, 60)})
	}
	return words + "\n" + table(rows)
}
