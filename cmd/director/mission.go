package main

import (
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
	)
	cmd.Long = `A mission is an undertaking: a name, a why, its tasks and who is on it.

MISSION is an id, an exact name or a unique part of either, in any letter case.`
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
			rows := [][]string{{"ID", "NAME", "STATE", "SESSIONS"}}
			for _, m := range missions {
				rows = append(rows, []string{string(m.ID), m.Name, string(m.State), strconv.Itoa(len(m.Sessions))})
			}
			return show(a, missions, table(rows))
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list complete and removed missions too")
	return cmd
}

func missionShowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show MISSION", Short: "Describe a mission",
		Example: "  director mission show billing",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.ShowMission, api.MissionRef{Mission: args[0]}, func(m api.Mission) string {
				return fmt.Sprintf("%s, id %s, %s: %s\n%s", m.Name, m.ID, m.State, plural(len(m.Sessions), "session"), m.Why)
			})
		}),
	}
}

func missionAttachCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "attach SESSION MISSION", Short: "Put a session on a mission",
		Example: "  director mission attach 4 billing",
		Args:    takes(2, 2), ValidArgsFunction: a.completing(sessionChoices, missionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.ChangeSession, api.SessionChange{Session: args[0], Mission: &args[1]}, func(s api.Session) string {
				return fmt.Sprintf("%s is on mission %s.", label(s), a.names().mission(s.Mission))
			})
		}),
	}
}

func missionDetachCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "detach [SESSION]", Short: "Take a session off its mission",
		Example: "  director mission detach 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.ChangeSession, api.SessionChange{Session: ref.Session, Mission: new(string)}, func(s api.Session) string {
				return label(s) + " is on no mission."
			})
		}),
	}
}
