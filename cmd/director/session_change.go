package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func standing(s api.Session) string { return fmt.Sprintf("%s is now %s.", label(s), s.Explanation) }

func roleCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "role [SESSION] ROLE|none", Short: "Declare a session's role, whoever it answers to",
		Long: `Declare a session an architect, manager, worker or standalone, until "none" is declared.
With no declaration, the role follows from who supervises whom.`,
		Example: `  director session role 1 architect
  director session role none`,
		Args: takes(1, 2), ValidArgsFunction: a.completing(sessionChoices, roleChoices),
		RunE: a.run(func(args []string) error {
			role := args[len(args)-1]
			if _, err := fleet.ParseRole(role); err != nil {
				return api.Usage(err)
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

func handoverCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "handover SESSION HEIR|none", Short: "Hand a session's team over to another",
		Long: `Put all who answer directly to a session under its heir, with the mail about them that it had not read.
An heir from within the team takes the session's own place. SESSION may have ended.`,
		Example: "  director session handover design triage",
		Args:    takes(2, 2), ValidArgsFunction: a.completing(sessionChoices, sessionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.ChangeSession, api.SessionChange{Session: args[0], Heir: &args[1]}, standing)
		}),
	}
}

func holdCommand(a *app) *cobra.Command {
	var minutes float64
	var release bool
	cmd := &cobra.Command{
		Use: "hold [SESSION...]", Aliases: []string{"snooze"}, Short: "Snooze a session until its next turn",
		Long: "Snooze a session until its next turn." + severalHelp,
		Example: `  director session hold 3 4 --minutes 30
  director session hold 3 --release`,
		Args: cobra.ArbitraryArgs, ValidArgsFunction: a.completingSessions,
	}
	cmd.RunE = a.onSessions(func(refs []string) error {
		if positive := minutes > 0 && !math.IsInf(minutes, 0); cmd.Flags().Changed("minutes") && !positive {
			return api.Usage(errors.New("--minutes must be a number above 0"))
		}
		snoozed := !release
		return relayEach(a, api.ChangeSession, refs, func(ref string) api.SessionChange {
			return api.SessionChange{Session: ref, Snoozed: &snoozed, SnoozeMinutes: minutes}
		}, snoozeWords)
	})
	cmd.Flags().Float64Var(&minutes, "minutes", 0, "end the snooze after this `number` of minutes at the latest")
	cmd.Flags().BoolVar(&release, "release", false, "end the snooze now")
	cmd.MarkFlagsMutuallyExclusive("minutes", "release")
	return cmd
}

func snoozeWords(s api.Session) string {
	switch {
	case !s.Snoozed:
		return label(s) + " is not snoozed."
	case s.SnoozedUntil.IsZero():
		return label(s) + " is snoozed until its next turn."
	default:
		return fmt.Sprintf("%s is snoozed until %s, or its next turn.", label(s), s.SnoozedUntil.Local().Format("Mon 15:04"))
	}
}
