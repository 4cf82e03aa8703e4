package main

import (
	"github.com/spf13/cobra"

	"director/internal/api"
)

func outputCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "output [SESSION]", Short: "Print the whole of a live session's last answer",
		Example: "  director session output 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.ShowOutput, ref, func(o api.Output) string { return o.Text })
		}),
	}
}
