package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func missionCommand(a *app) *cobra.Command {
	cmd := group("mission", "Name the undertakings that sessions serve",
		missionCreateCommand(a),
		missionListCommand(a),
		missionShowCommand(a),
		missionAttachCommand(a),
		missionDetachCommand(a),
		taskCommand(a),
		missionDecideCommand(a),
		missionBudgetCommand(a),
		missionRenameCommand(a),
		missionWhyCommand(a),
		missionFinishCommand(a),
		missionCompleteCommand(a),
		missionMoveCommand(a, "remove", fleet.Removed, "Put a mission out of sight. Its sessions go on"),
		missionMoveCommand(a, "reopen", fleet.Active, "Make a complete or removed mission active again"),
	)
	cmd.Long = `A mission is an undertaking: a name, a why, its tasks and who is on it.

MISSION is an id, an exact name or a unique part of either, in any letter case.
Inside a session, "self" is that session's mission.`
	return cmd
}

func missionCreateCommand(a *app) *cobra.Command {
	var why string
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Create a mission",
		Example: `  director mission create "Billing rewrite" --why "Invoices round wrongly"`,
		Args:    takes(1, 1),
		RunE: a.run(func(args []string) error {
			return relay(a, api.CreateMission, api.MissionRequest{Name: args[0], Why: why}, func(m api.Mission) string {
				return fmt.Sprintf("Created mission %s, id %s.", m.Name, m.ID)
			})
		}),
	}
	cmd.Flags().StringVar(&why, "why", "", "`text` that says what the mission is for")
	return cmd
}

func missionListCommand(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the active missions",
		Example: "  director mission list --all",
		Args:    takes(0, 0),
		RunE: a.run(func([]string) error {
			snapshot, err := ask(a, api.Fleet, api.None{})
			if err != nil {
				return err
			}
			missions := slices.DeleteFunc(snapshot.Missions, func(m api.Mission) bool { return !all && m.State != fleet.Active })
			if len(missions) == 0 {
				return show(a, missions, "There are no missions. Make one with `director mission create NAME`.")
			}
			rows := [][]string{{"ID", "NAME", "STATE", "SESSIONS", "TASKS", "COST"}}
			for _, m := range missions {
				rows = append(rows, []string{string(m.ID), m.Name, string(m.State), strconv.Itoa(len(m.Sessions)), progress(m.Tasks), m.Usage.CostWordsOf(m.BudgetUSD.Value)})
			}
			return show(a, missions, table(rows))
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list complete and removed missions too")
	return cmd
}

func missionRenameCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rename MISSION NAME", Short: "Rename a mission",
		Example: `  director mission rename billing "Billing, second try"`,
		Args:    takes(2, 2), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.ChangeMission, api.MissionChange{Mission: args[0], Name: &args[1]}, func(m api.Mission) string {
				return fmt.Sprintf("Mission %s is now named %s.", m.ID, m.Name)
			})
		}),
	}
}

func missionWhyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "why MISSION TEXT|-", Short: "Say what a mission is for",
		Example: `  director mission why billing "Invoices round wrongly in three currencies"`,
		Args:    takes(2, 2), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			why, err := textArgument(args[1])
			if err != nil {
				return err
			}
			return relay(a, api.ChangeMission, api.MissionChange{Mission: args[0], Why: &why}, func(m api.Mission) string {
				return "Mission " + m.Name + " has its new why."
			})
		}),
	}
}

func missionMoveCommand(a *app, verb string, state fleet.MissionState, short string) *cobra.Command {
	return &cobra.Command{
		Use: verb + " MISSION", Short: short,
		Example: "  director mission " + verb + " billing",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.ChangeMission, api.MissionChange{Mission: args[0], State: state}, func(m api.Mission) string {
				return fmt.Sprintf("Mission %s is %s.", m.Name, m.State)
			})
		}),
	}
}

func missionAttachCommand(a *app) *cobra.Command {
	var team bool
	cmd := &cobra.Command{
		Use: "attach SESSION MISSION", Short: "Attach a session to a mission",
		Example: "  director mission attach 4 billing --with-children",
		Args:    takes(2, 2), ValidArgsFunction: a.completing(sessionChoices, missionChoices),
		RunE: a.run(func(args []string) error {
			if args[1] == "" {
				return api.Usage(errors.New("the mission cannot be empty: name one, or use `director mission detach`"))
			}
			return relay(a, api.ChangeSession, api.SessionChange{Session: args[0], Mission: &args[1], WithChildren: team}, func(s api.Session) string {
				return fmt.Sprintf("%s is on mission %s.", label(s), a.names().mission(s.Mission))
			})
		}),
	}
	cmd.Flags().BoolVar(&team, "with-children", false, "also move all who answer to it, directly or not")
	return cmd
}

func missionDetachCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "detach [SESSION]", Short: "Detach a session from its mission",
		Example: "  director mission detach 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.ChangeSession, api.SessionChange{Session: ref.Session, Mission: new(string)}, func(s api.Session) string {
				return label(s) + " is on no mission."
			})
		}),
	}
}
