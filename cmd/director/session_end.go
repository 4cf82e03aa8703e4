package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func stopCommand(a *app) *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use: "stop [SESSION]", Short: "End a session's processes, and keep its row and last screen",
		Example: `  director session stop 4 --reason "done with it"`,
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.Stop, api.StopRequest{Session: ref.Session, Reason: reason}, func(s api.Session) string {
				return fmt.Sprintf("%s has %s.", label(s), s.State)
			})
		}),
	}
	cmd.Flags().StringVar(&reason, "reason", "", "`text` to show on the row")
	return cmd
}

func removeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "remove [SESSION]", Aliases: []string{"rm"}, Short: "Drop a session that has ended",
		Example: "  director session remove 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.Remove, ref, func(s api.Session) string { return "Removed " + label(s) + "." })
		}),
	}
}
