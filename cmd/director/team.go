package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func teamCommand(a *app) *cobra.Command {
	cmd := group("team", "Start, prompt and stop this session's Workers, and land their work",
		teamSpawnCommand(a), teamPromptCommand(a), teamStopCommand(a), teamLandCommand(a))
	cmd.Long = `These are for an agent that hands work down. It may run them without asking, from its sandbox too,
because they reach only agents below it and run no command that it chooses.
limits.team bounds them, and supervision.team_commands = false makes them ask.`
	return cmd
}

func teamSpawnCommand(a *app) *cobra.Command {
	var req api.TeamSpawnRequest
	cmd := &cobra.Command{
		Use: "spawn", Short: "Start an agent as this session's Worker",
		Long: `Start an agent as this session's Worker, on its mission, and in its folder or a worktree of that.
The Worker gets the environment that this session was launched in, and the user's own permissions.`,
		Example: `  director team spawn --name schema --prompt "Store totals in minor units"
  director team spawn --agent codex --worktree --task 2`,
		Args: takes(0, 0),
	}
	cmd.RunE = a.run(func([]string) (err error) {
		if cmd.Flags().Changed("task") && req.Task < 1 {
			return api.Usage(fmt.Errorf("%d is not a task's number: see `director mission task list self`", req.Task))
		}
		if req.Prompt, err = textArgument(req.Prompt); err != nil {
			return err
		}
		return relay(a, api.TeamSpawn, req, func(s api.Session) string { return spawned(a, s, true) })
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&req.Name, "name", "", "the Worker's `name`")
	flags.StringVar(&req.Prompt, "prompt", "", "the first prompt's `text`, or - for standard input")
	flags.StringVar((*string)(&req.Agent), "agent", "", "the `agent` to start (default: this session's)")
	flags.StringVar((*string)(&req.Model), "model", "", "the `model`, as the agent names it")
	flags.BoolVar(&req.Worktree, "worktree", false, "give it a git branch and a folder of its own")
	flags.IntVar(&req.Task, "task", 0, "give it the mission's task with this `number`")
	a.completeFlag(cmd, "agent", agentChoices)
	return cmd
}

func teamPromptCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "prompt SESSION TEXT|-", Short: "Give an agent below this session its next prompt",
		Long:    "Give an agent below this session its next prompt. The text goes to its model, even if it begins with / or !.",
		Example: `  director team prompt schema "Now add tests"`,
		Args:    takes(2, 2), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			text, err := textArgument(args[1])
			if err == nil {
				err = fleet.CheckPrompt(text)
			}
			if err != nil {
				return err
			}
			return relay(a, api.TeamPrompt, api.PromptRequest{Session: args[0], Text: text}, receiptWords)
		}),
	}
}

func teamStopCommand(a *app) *cobra.Command {
	var req api.TeamStopRequest
	cmd := &cobra.Command{
		Use: "stop SESSION", Short: "End an agent below this session",
		Long:    "End an agent below this session. Its own Workers answer to this session from then on.",
		Example: "  director team stop schema",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			req.Session = args[0]
			return relay(a, api.TeamStop, req, stoppedWords)
		}),
	}
	cmd.Flags().StringVar(&req.Reason, "reason", "", "`text` to show on the row")
	return cmd
}
