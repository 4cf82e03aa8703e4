package main

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

var (
	states = []fleet.State{fleet.Starting, fleet.Ready, fleet.Working, fleet.Waiting, fleet.Blocked, fleet.Exited, fleet.Crashed}

	attentions = []fleet.Attention{
		fleet.NeedsYou, fleet.SubAgent, fleet.AttentionWorking, fleet.Leading, fleet.AttentionPaused, fleet.AttentionReady,
		fleet.AttentionSnoozed, fleet.AttentionExited, fleet.AttentionCrashed,
	}
	roles = []fleet.Role{fleet.Architect, fleet.Manager, fleet.Worker, fleet.Standalone}
)

type sessionFilter struct {
	states     choice[fleet.State]
	attentions choice[fleet.Attention]
	roles      choice[fleet.Role]
	mission    string
}

func listCommand(a *app) *cobra.Command {
	f := sessionFilter{
		states: choice[fleet.State]{of: states}, attentions: choice[fleet.Attention]{of: attentions}, roles: choice[fleet.Role]{of: roles},
	}
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the sessions, ended ones too",
		Long: "List the sessions, ended ones too. Roles are worked out over the whole fleet, whatever the filter.",
		Example: `  director session list
  director session list --attention needs-you --json`,
		Args: takes(0, 0),
	}
	cmd.RunE = a.run(func([]string) error {
		if a.json && cmd.Flags().NFlag() == 1 {
			return printListing(a)
		}
		return listSessions(a, f)
	})
	f.states.register(a, cmd, "state")
	f.attentions.register(a, cmd, "attention")
	f.roles.register(a, cmd, "role")
	cmd.Flags().StringVar(&f.mission, "mission", "", "only those on this `mission`, or on none")
	a.completeFlag(cmd, "mission", missionChoices)
	return cmd
}

// printListing is the quick way to what scripts ask for most: every session of this machine, as JSON.
func printListing(a *app) error {
	client, err := a.connect()
	if err != nil {
		return err
	}
	sessions, warnings, err := api.List(a.ctx, client)
	warn(warnings)
	if err == nil {
		_, err = os.Stdout.Write(sessions)
	}
	return err
}

func listSessions(a *app, f sessionFilter) error {
	var mission api.Mission
	if f.mission != "" && !strings.EqualFold(f.mission, "none") {
		var err error
		if mission, err = ask(a, api.ShowMission, api.MissionRef{Mission: f.mission}); err != nil {
			return err
		}
	}
	snapshot, err := ask(a, api.Fleet, api.None{})
	if err != nil {
		return err
	}
	warn(snapshot.Warnings)
	sessions := slices.DeleteFunc(slices.Clone(snapshot.Sessions), func(s api.Session) bool {
		return !f.states.allows(s.State) || !f.attentions.allows(s.Attention) || !f.roles.allows(s.Role) ||
			f.mission != "" && s.Mission != mission.ID
	})
	switch {
	case a.json:
		return printJSON(sessions)
	case len(snapshot.Sessions) == 0:
		return printText("There are no sessions. Start one with `director session spawn`.")
	case len(sessions) == 0:
		return printText("No session matches.")
	}
	return printText(sessionTable(sessions, namesIn(snapshot)))
}

func sessionTable(sessions []api.Session, n names) string {
	const nameWidth = 40
	rows := [][]string{{"#", "ID", "NAME", "ROLE", "STATE", "FOR", "ATTENTION", "SUPERVISOR", "MISSION"}}
	titles := make([]string, len(sessions))
	for i := range sessions {
		titles[i] = sessions[i].Title()
	}
	names := text.NewNames(titles)
	for _, s := range sessions {
		rows = append(rows, []string{
			strconv.Itoa(s.Number), string(s.ID), names.Shorten(s.Title(), nameWidth), s.Role.Title(), stateWords(s) + heldWords(s), age(s.Since),
			attentionWord(s), text.Clip(n.session(s.Supervisor), nameWidth), text.Clip(n.mission(s.Mission), nameWidth),
		})
	}
	return table(rows)
}

// attentionWord is "landed" for an author that its landing has snoozed.
func attentionWord(s api.Session) string {
	if s.Landed() {
		return string(fleet.Landed)
	}
	return string(s.Attention)
}

// heldWords says why a prompt is stuck, where the state does not.
func heldWords(s api.Session) string {
	if !s.QueueStuck || s.State == fleet.Blocked || s.State.Ended() {
		return ""
	}
	return "; prompt held: " + s.QueueReason
}
