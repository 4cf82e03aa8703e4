package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/text"
)

func searchCommand(a *app) *cobra.Command {
	var req api.SearchRequest
	var since sinceFlag
	cmd := &cobra.Command{
		Use: "search TEXT", Short: "Find text in the sessions' prompts and answers",
		Long: `Find text in the sessions' prompts and answers, in any letter case. No character is special.
The newest conversation comes first. One that is no session's is named by its own id.`,
		Example: `  director search "minor units"
  director search migration --all --agent codex --since 7d`,
		Args: takes(1, 1),
		RunE: a.run(func(args []string) error {
			client, err := a.connect()
			if err != nil {
				return err
			}
			req.Text, req.Since, req.Env = args[0], since.Time, os.Environ()
			matches, last := []api.Match{}, ""
			warnings, err := api.Search(a.ctx, client, req, func(m api.Match) error {
				if a.json {
					matches = append(matches, m)
					return nil
				}
				last = m.Conversation
				return printText(matchWords(m))
			})
			if warn(warnings); err != nil || last != "" {
				return err
			}
			if req.All {
				return show(a, matches, "Nothing matches.")
			}
			return show(a, matches, "Nothing matches. --all also searches the conversations that are no session's.")
		}),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&req.Mission, "mission", "", "search only the sessions of this `mission`")
	flags.StringVar((*string)(&req.Agent), "agent", "", "search only this `agent`'s conversations")
	flags.Var(&since, "since", "begin at this time: 90m, 2d, 23:10, 2026-03-01 or RFC 3339")
	flags.BoolVar(&req.All, "all", false, "also search the conversations that are no session's")
	a.completeFlag(cmd, "mission", missionChoices)
	a.completeFlag(cmd, "agent", agentChoices)
	return cmd
}

func matchWords(m api.Match) string {
	const nameWidth = 24
	id := string(m.Session)
	if id == "" {
		id = m.Conversation
	}
	return fmt.Sprintf("%s  %s  %s  %s: %s", id, text.Clip(m.Name, nameWidth), clock(m.Time), m.Kind, m.Passage)
}
