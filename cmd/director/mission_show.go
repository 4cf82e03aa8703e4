package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

const timelineLines = 20

func missionShowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show MISSION", Short: "Describe a mission: its why, sessions, tasks, decisions and timeline",
		Example: "  director mission show billing",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.ShowMission, api.MissionRef{Mission: args[0]}, func(m api.Mission) string { return missionWords(m, a.names()) })
		}),
	}
}

func missionWords(m api.Mission, n names) string {
	sections := []string{strings.TrimSpace(fmt.Sprintf("%s, id %s, %s\n%s", m.Name, m.ID, m.State, m.Why)) + "\n"}
	if spent := spentWords(m.Usage, m.BudgetUSD.Value); spent != "" {
		sections[0] += "Spent: " + spent + "\n"
	}
	section := func(title string, rows [][]string) {
		if len(rows) > 0 {
			sections = append(sections, title+"\n"+table(rows))
		}
	}
	var crew, timeline [][]string
	for _, id := range m.Sessions {
		s := n.sessions[id]
		crew = append(crew, []string{"", n.session(id), s.Role.Title(), stateWords(s)})
	}
	for _, e := range m.Timeline[max(0, len(m.Timeline)-timelineLines):] {
		what := fmt.Sprintf("%s %s", cmp.Or(e.Name, "the person"), e.Deed)
		if e.Text != "" {
			what += ": " + e.Text
		}
		timeline = append(timeline, []string{"", e.At.Local().Format("Jan 2 15:04"), what})
	}
	section("Sessions", crew)
	section("Tasks, "+progress(m.Tasks), taskRows(m.Tasks, n))
	section("Decisions", decisionRows(m.Decisions))
	section("Timeline", timeline)
	return strings.Join(sections, "\n")
}
