package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func missionFinishCommand(a *app) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "finish MISSION", Short: "Stop a mission's sessions, clear away what is merged, and complete it",
		Long: `List what finishing a mission would do, and with --yes do it: stop its sessions, remove those whose work is merged,
with their worktrees, and complete the mission. It lands nothing. What is unmerged is kept and named.`,
		Example: `  director mission finish billing
  director mission finish billing --yes`,
		Args: takes(1, 1), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.FinishMission, api.FinishRequest{Mission: args[0], Yes: yes}, finishWords)
		}),
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do it")
	return cmd
}

func finishWords(f api.Finish) string {
	closing := fmt.Sprintf("Nothing has been done. --yes does this, and completes mission %s.", f.Name)
	if f.Done {
		closing = fmt.Sprintf("Mission %s is complete.", f.Name)
	}
	if f.OpenTasks > 0 {
		closing += fmt.Sprintf(" That leaves %s open.", plural(f.OpenTasks, "task"))
	}
	if len(f.Steps) == 0 {
		return "It has no sessions. " + closing
	}
	return stepsTable(f.Steps, f.Done) + closing
}

func stepsTable(steps []api.FinishStep, done bool) string {
	stop, cancel, remove, keep := "stop", "cancel its run", "remove", "keep"
	if done {
		stop, cancel, remove, keep = "stopped", "run cancelled", "removed", "kept"
	}
	rows := [][]string{{"SESSION", "BRANCH", "ACTION"}}
	for _, step := range steps {
		var deeds []string
		if step.Stop {
			deeds = append(deeds, stop)
		}
		if step.CancelsRun {
			deeds = append(deeds, cancel)
		}
		if step.Remove {
			deeds = append(deeds, remove)
		} else {
			deeds = append(deeds, keep+": "+step.Reason)
		}
		rows = append(rows, []string{fmt.Sprintf("%s (%d)", step.Name, step.Number), step.Branch, strings.Join(deeds, ", ")})
	}
	return table(rows)
}
