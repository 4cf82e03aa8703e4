package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func standing(s api.Session) string { return fmt.Sprintf("%s is now %s.", label(s), s.Explanation) }

func roleCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "role [SESSION] ROLE|none", Short: "Declare a session's role, whatever its wiring",
		Long: `Declare a session an architect, manager, worker or standalone, until "none" is declared.
With no declaration, the role follows from who supervises whom.`,
		Example: `  director session role 1 architect
  director session role none`,
		Args: takes(1, 2), ValidArgsFunction: a.completing(sessionChoices, roleChoices),
		RunE: a.run(func(args []string) error {
			role := args[len(args)-1]
			if _, err := fleet.ParseRole(role); err != nil {
				return usage(err)
			}
			ref, _, err := subject(args, 1)
			if err != nil {
				return err
			}
			return relay(a, api.ChangeSession, api.SessionChange{Session: ref, Role: &role}, standing)
		}),
	}
}

func renameCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rename [SESSION] NAME", Short: "Rename a session",
		Example: `  director session rename 4 "invoice api"`,
		Args:    takes(1, 2), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			ref, rest, err := subject(args, 1)
			if err != nil {
				return err
			}
			return relay(a, api.ChangeSession, api.SessionChange{Session: ref, Name: &rest[0]}, func(s api.Session) string {
				return fmt.Sprintf("Session %d is now named %s.", s.Number, s.Name)
			})
		}),
	}
}

func supervisorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "supervisor SESSION SUPERVISOR|none", Short: "Put a session under a Supervisor, or under none",
		Example: `  director session supervisor schema design
  director session supervisor 4 none`,
		Args: takes(2, 2), ValidArgsFunction: a.completing(sessionChoices, sessionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.ChangeSession, api.SessionChange{Session: args[0], Supervisor: &args[1]}, standing)
		}),
	}
}
