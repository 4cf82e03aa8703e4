package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/system/build"
)

func rootCommand(a *app, name string) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   name,
		Short: "The terminal cockpit for many coding agents at once",
		Long: `Director runs many coding agents at once, and shows who is in charge of what and who needs you.
With no command it opens the dashboard. Sessions keep running when you leave it.`,
		Example: `  director
  director demo
  director session spawn --prompt "Fix the flaky test"`,
		Version:       build.Version,
		Args:          noSuchCommand,
		RunE:          a.run(func([]string) error { return openDashboard(a) }),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().BoolVarP(&a.json, "json", "j", false, "print JSON")
	root.PersistentFlags().StringVar(&a.host, "host", "", "act on the fleet of the host with this `name`")
	a.completeFlag(root, "host", hostChoices)
	section(root, "To begin with", demoCommand(a), sessionCommand(a), missionCommand(a), workflowCommand(a), statusLineCommand(a),
		digestCommand(a), usageCommand(a), searchCommand(a), restoreCommand(a), doctorCommand(a))
	section(root, "Other views", railCommand(a), mapCommand(a))
	section(root, "Work and its history", worktreeCommand(a), landingCommand(a), conversationCommand(a))
	section(root, "For agents and scripts", teamCommand(a), messageCommand(a), eventsCommand(a))
	setUp := section(root, "Setting up", agentCommand(a), hostCommand(a), daemonCommand(a), versionCommand(a))
	root.AddCommand(referenceCommand())
	root.SetHelpCommandGroupID(setUp)
	root.SetCompletionCommandGroupID(setUp)
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short = "Print the script that completes commands and names in a shell"
	completion.Long = "Print the script that completes commands and names in a shell. The help of each shell's command says where it goes."
	asGroup(completion).Example = "  source <(director completion bash)"
	return root
}

// group is a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short}
	cmd.AddCommand(commands...)
	var examples []string
	for _, sub := range commands[:min(3, len(commands))] {
		first, _, _ := strings.Cut(sub.Example, "\n")
		examples = append(examples, first)
	}
	cmd.Example = strings.Join(examples, "\n")
	return asGroup(cmd)
}

// section adds commands under a heading of the help, and returns the heading's id.
func section(parent *cobra.Command, heading string, commands ...*cobra.Command) string {
	parent.AddGroup(&cobra.Group{ID: heading, Title: heading + ":"})
	for _, cmd := range commands {
		cmd.GroupID = heading
	}
	parent.AddCommand(commands...)
	return heading
}

// asGroup makes a mistyped command an error. Left alone, cobra would print help and succeed.
func asGroup(cmd *cobra.Command) *cobra.Command {
	cmd.Args = noSuchCommand
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return cmd
}

// takes checks the count of arguments, and on a miss shows what the command takes.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) >= least && len(args) <= most {
			return nil
		}
		_, wanted, _ := strings.Cut(cmd.Use, " ")
		if wanted == "" {
			wanted = "no arguments"
		}
		return fmt.Errorf("%s takes %s, and was given %d", cmd.Name(), wanted, len(args))
	}
}

func versionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print Director's version", Example: "  director version --json",
		Args: takes(0, 0),
		RunE: a.run(func([]string) error {
			if a.host != "" {
				return a.runOnHost("", "version")
			}
			return show(a, map[string]string{"version": build.Version}, "director "+build.Version)
		}),
	}
}
