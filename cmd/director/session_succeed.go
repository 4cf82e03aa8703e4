package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
)

func succeedCommand(a *app) *cobra.Command {
	var name, model string
	cmd := &cobra.Command{
		Use: "succeed SESSION", Short: "Replace a session with a fresh conversation, of the same or another agent",
		Long: `Replace a session with a fresh conversation, which takes its name, role, team, tasks, mail, prompts and worktree.
The session is asked for a hand-over note. If it cannot answer, the end of its transcript stands for one.
Its turn, its note and the successor's first answer are each waited for up to 2 minutes.
If the successor does not answer, the session is left as it was.`,
		Example: "  director session succeed 4 --agent codex",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			req := api.SuccessionRequest{Session: args[0], Agent: fleet.AgentName(name), Model: fleet.Model(model), Env: os.Environ()}
			return relay(a, api.Succeed, req, func(s api.Session) string {
				if string(s.ID) == os.Getenv(agent.SessionVariable) {
					return "End your turn now. You will be asked for a hand-over note, and your successor then goes on with the work."
				}
				return fmt.Sprintf("%s has taken over, with %s. %s.", label(s), s.Agent, s.Explanation)
			})
		}),
	}
	cmd.Flags().StringVar(&name, "agent", "", "the successor's `agent`, if it is another")
	cmd.Flags().StringVar(&model, "model", "", "its `model`, as the agent names it")
	a.completeFlag(cmd, "agent", agentChoices)
	return cmd
}
