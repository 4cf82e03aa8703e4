package main

import (
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

// inheritFlags are those of a session that starts in a conversation.
func inheritFlags(a *app, cmd *cobra.Command, f *spawnFlags) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.name, "name", "", "the new session's `name`")
	flags.StringVar(&f.prompt, "prompt", "", "its next prompt's `text`")
	flags.StringVar(&f.promptFile, "prompt-file", "", "read that from a `file`, or from standard input if that is -")
	flags.StringVar(&f.model, "model", "", "the `model`, as the agent names it")
	flags.BoolVar(&f.worktree.Worktree, "worktree", false, "give a fork a git worktree, with the commits and the uncommitted changes so far")
	flags.StringVar(&f.mission, "mission", "", "the `mission` to join, or none")
	flags.StringVar(&f.supervisor, "supervisor", "", "the `session` to answer to, self or none")
	cmd.MarkFlagsMutuallyExclusive("prompt", "prompt-file")
	a.completeFlag(cmd, "mission", missionChoices)
	a.completeFlag(cmd, "supervisor", sessionChoices)
}

func forkCommand(a *app) *cobra.Command {
	var f spawnFlags
	cmd := &cobra.Command{
		Use: "fork SESSION", Short: "Start a session that remembers another's conversation",
		Long: `Start a session that remembers another's conversation, and leave that one as it is.
The fork has the same agent, model, folder, mission and Supervisor. Run inside a session, it answers to that.`,
		Example: `  director session fork 4 --name "with a queue" --worktree --prompt "Try it with a queue instead"`,
		Args:    takes(1, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			spawn, err := f.request(nil, nil)
			if err != nil {
				return err
			}
			return relay(a, api.Fork, api.ForkRequest{Session: args[0], SpawnRequest: spawn}, func(s api.Session) string { return spawned(a, s, false) })
		}),
	}
	inheritFlags(a, cmd, &f)
	return cmd
}

func importCommand(a *app) *cobra.Command {
	var f spawnFlags
	var req api.ImportRequest
	var dir string
	cmd := &cobra.Command{
		Use: "import [ID]", Short: "Continue a conversation that began outside Director",
		Long: `Continue a conversation as a session, in its own folder. ` + "`director conversation list`" + ` has the ids.
One that another process has open is refused, since both would write to it.`,
		Example: `  director session import 4ef2e9e1 --name billing
  director session import --pid 5120 --fork`,
		Args: takes(0, 1),
		RunE: a.run(func(args []string) (err error) {
			if req.SpawnRequest, err = f.request(nil, nil); err == nil && dir != "" {
				req.Dir, err = a.folder(dir)
			}
			if req.ID = strings.Join(args, ""); err != nil {
				return err
			}
			return relay(a, api.Import, req, func(s api.Session) string { return spawned(a, s, false) })
		}),
	}
	cmd.Flags().IntVar(&req.PID, "pid", 0, "in place of ID, the conversation of the agent with this process `id`")
	cmd.Flags().BoolVar(&req.Fork, "fork", false, "continue a copy")
	cmd.Flags().StringVar(&dir, "dir", "", "the `folder` for a fork to work in")
	inheritFlags(a, cmd, &f)
	return cmd
}
