package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/text"
)

func conversationCommand(a *app) *cobra.Command {
	cmd := group("conversation", "List and read the agents' conversations, whoever started them", conversationListCommand(a), conversationShowCommand(a))
	cmd.Long = `A conversation is what an agent has kept in its own log. Director reads those, and never changes one.

ID is a conversation's id, or a unique start of one. ` + "`director session import ID` continues it."
	return cmd
}

func conversationListCommand(a *app) *cobra.Command {
	var req api.ConversationsRequest
	cmd := &cobra.Command{
		Use: "list [DIR]", Short: "List the conversations on this machine, or in a folder and below it, the newest first",
		Example: `  director conversation list
  director conversation list . --agent claude`,
		Args: takes(0, 1), ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: a.run(func(args []string) (err error) {
			if req.Limit < 0 {
				return api.Usage(errors.New("--limit takes a number of conversations, or 0 for all"))
			}
			if req.Env = os.Environ(); len(args) > 0 {
				if req.Dir, err = a.folder(args[0]); err != nil {
					return err
				}
			}
			return relay(a, api.ListConversations, req, func(list []api.Conversation) string { return conversationTable(a, list, req.Limit) })
		}),
	}
	cmd.Flags().StringVar((*string)(&req.Agent), "agent", "", "list only this `agent`'s")
	cmd.Flags().IntVar(&req.Limit, "limit", 50, "list at most this `number`, or all for 0")
	a.completeFlag(cmd, "agent", agentChoices)
	return cmd
}

func conversationTable(a *app, list []api.Conversation, limit int) string {
	const titleWidth = 40
	if len(list) == 0 {
		return "No agent has kept a conversation there."
	}
	n, rows := a.names(), [][]string{{"ID", "AGENT", "AGE", "IN USE", "TITLE", "FOLDER"}}
	for _, c := range list {
		use := "no"
		if c.InUse && c.Session != "" {
			use = n.session(c.Session)
		} else if c.InUse {
			use = fmt.Sprint("process ", c.PID)
		}
		rows = append(rows, []string{c.ID, string(c.Agent), age(c.Updated), use, text.Clip(c.Title, titleWidth), c.Dir})
	}
	if len(list) == limit {
		return table(rows) + "--limit 0 lists any older ones too."
	}
	return table(rows)
}

func conversationShowCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "show ID", Short: "Print a conversation, as session transcript does",
		Example: "  director conversation show 4ef2e9e1 --last 1",
		Args:    takes(1, 1),
	}
	show := transcriptFlags(a, cmd)
	cmd.RunE = a.run(func(args []string) error { return show(api.TranscriptRef{ID: args[0]}) })
	return cmd
}
