package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func showCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show [SESSION]", Short: "Describe a session",
		Example: "  director session show 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error { return showSession(a, ref) }),
	}
}

func whoamiCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "whoami [SESSION]", Short: "Describe the session that runs this command",
		Example: "  director session whoami --json",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error { return showSession(a, api.SessionRef{Session: append(args, "self")[0]}) }),
	}
}

func showSession(a *app, ref api.SessionRef) error {
	return relay(a, api.ShowSession, ref, func(s api.Session) string {
		n := a.names()
		process := strconv.Itoa(s.PID)
		if s.ExitCode != nil {
			process += fmt.Sprintf(", exit status %d", *s.ExitCode)
		}
		rows := [][]string{
			{"session", fmt.Sprintf("%s, id %s", label(s), s.ID)},
			{"role", s.Explanation},
			{"state", stateWords(s) + ", for " + age(s.Since)},
			{"detail", s.Detail},
			{"attention", fmt.Sprintf("%s. %s", s.Attention, s.AttentionReason)},
			{"supervisor", n.session(s.Supervisor)},
			{"parent", n.session(s.Parent)},
			{"mission", n.mission(s.Mission)},
			{"agent", string(s.Agent)},
			{"folder", s.Dir},
			{"process", process},
		}
		return table(slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }))
	})
}
