package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/screen"
	"director/internal/api"
	"director/internal/home"
)

func agentCommand(a *app) *cobra.Command {
	return group("agent", "See which agents are installed, and try their screen rules", agentListCommand(a), agentDetectCommand(a))
}

func agentListCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the agents that Director knows, which are installed, and what each lacks",
		Example: "  director agent list",
		Args:    takes(0, 0),
		RunE: a.run(func([]string) error {
			if h, err := home.Find(); err == nil && a.host == "" {
				if problems := agent.Load(h.Config).Problems(); problems != nil {
					warn(strings.Split(problems.Error(), "\n"))
				}
			}
			return relay(a, api.ListAgents, api.Environment{Env: os.Environ()}, agentWords)
		}),
	}
}

func agentWords(agents []api.Agent) string {
	rows, lacks := [][]string{{"AGENT", "TITLE", "PROGRAM", "TESTED"}}, [][]string{}
	for _, one := range agents {
		name := string(one.Name)
		for _, ability := range slices.Sorted(maps.Keys(one.Lacks)) {
			if one.Name != agent.Shell {
				lacks = append(lacks, []string{name, string(ability), one.Lacks[ability]})
			}
		}
		if one.Default {
			name += " (default)"
		}
		rows = append(rows, []string{name, one.Title, cmp.Or(one.Path, "not installed"), one.Tested})
	}
	if len(lacks) == 0 {
		return table(rows)
	}
	return table(rows) + "\n" + table(slices.Insert(lacks, 0, []string{"AGENT", "LACKS", "WHY"}))
}

func agentDetectCommand(a *app) *cobra.Command {
	var file, title string
	cmd := &cobra.Command{
		Use: "detect AGENT --screen FILE", Short: "Run an agent's screen rules on a saved screen",
		Long: `Run an agent's screen rules on a saved screen, and name the rule that wins.
The screen may carry colour, which tells a placeholder from a draft. No daemon is needed.`,
		Example: `  director agent detect claude --screen saved.txt
  tmux capture-pane -p -e | director agent detect codex --screen -`,
		Args: takes(1, 1), ValidArgsFunction: a.completing(agentChoices),
		RunE: a.run(func(args []string) error {
			saved, err := readText(file)
			if err != nil {
				return err
			}
			if len(saved) > fleet.MaxPromptBytes {
				return fmt.Errorf("%s is over 1 MiB, which is no screen: save only what the terminal shows", file)
			}
			if a.host != "" {
				return a.runOnHost(saved, "agent", "detect", "--screen=-", "--title="+title, "--", args[0])
			}
			h, err := home.Find()
			if err != nil {
				return err
			}
			profile, err := agent.Load(h.Config).Find(fleet.AgentName(args[0]))
			if err != nil {
				return err
			}
			reading := agent.Detect(profile, strings.Split(saved, "\n"), title)
			return show(a, reading, readingWords(reading))
		}),
	}
	cmd.Flags().StringVar(&file, "screen", "", "the saved screen, or - for standard input")
	cmd.Flags().StringVar(&title, "title", "", "the terminal's title at that moment")
	_ = cmd.MarkFlagRequired("screen")
	return cmd
}

func readingWords(r screen.Reading) string {
	rows := [][]string{
		{"state", stateWords(api.Session{State: r.State, BlockedOn: r.Kind})},
		{"rule", cmp.Or(r.Rule, "none applies")},
	}
	if r.Question != "" {
		rows = append(rows, []string{"question", r.Question})
	}
	heading := "options"
	for _, option := range r.Options {
		line := fmt.Sprintf("%d. %s", option.Number, option.Label)
		if option.Selected {
			line += " (selected)"
		}
		rows, heading = append(rows, []string{heading, line}), ""
	}
	if r.Input {
		rows = append(rows, []string{"input box", cmp.Or(r.Draft, "empty")})
	}
	return table(rows)
}
