package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
	"director/internal/runs/workflow"
	"director/internal/text"
)

func workflowCommand(a *app) *cobra.Command {
	cmd := group("workflow", "Run a task by a workflow, such as one with a review",
		listWorkflowsCommand(a), runCommand(a), runsCommand(a), showWorkflowCommand(a),
		submitCommand(a), approveCommand(a), rejectCommand(a), landCommand(a), cancelCommand(a))
	cmd.Long = `A workflow says which sessions a task gets, and what they are told. A run is one use of it.

RUN is an id, a name or one of the run's sessions. Where it may be left out, it is the calling session's.`
	return cmd
}

func listWorkflowsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the workflows",
		Example: "  director workflow list", Args: takes(0, 0),
		RunE: a.run(func([]string) error {
			all, err := ask(a, api.ListWorkflows, api.None{})
			if err != nil {
				return err
			}
			var rows [][]string
			usable := []api.Workflow{}
			for _, w := range all {
				if w.Error != "" {
					defer warn([]string{w.Error})
				} else {
					usable, rows = append(usable, w), append(rows, []string{string(w.Name), w.Description})
				}
			}
			return show(a, usable, table(rows))
		}),
	}
}

func showWorkflowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show WORKFLOW", Short: "Print a workflow's file",
		Example: "  director workflow show standalone-with-review",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(workflowChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.ShowWorkflow, api.WorkflowRef{Workflow: fleet.WorkflowName(args[0])}, func(w api.Workflow) string {
				return "# " + string(w.Name) + "\n" + strings.TrimPrefix(w.Text, "\uFEFF")
			})
		}),
	}
}

func runCommand(a *app) *cobra.Command {
	var f spawnFlags
	var req api.RunRequest
	cmd := &cobra.Command{
		Use: "run WORKFLOW [DIR] [-- ARG...]", Short: "Start a run",
		Long: `Start a run in DIR, or in the current folder. Its sessions answer to the person.
What follows -- is for the author, as in session spawn.`,
		Example: `  director workflow run standalone-with-review --prompt "Fix the flaky test" --reviewer codex
  director workflow run mission ~/src/billing --name "Billing rewrite" --prompt-file plan.md`,
		ValidArgsFunction: a.completing(workflowChoices),
	}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		own, _ := atDash(cmd, args)
		return takes(1, 2)(cmd, own)
	}
	cmd.RunE = a.run(func(args []string) (err error) {
		own, rest := atDash(cmd, args)
		req.Workflow = fleet.WorkflowName(own[0])
		if req.SpawnRequest, err = f.request(own[1:], rest); err != nil {
			return err
		} else if req.Dir, err = a.folder(req.Dir); err != nil {
			return err
		} else if strings.TrimSpace(req.Prompt) == "" {
			return api.Usage(errors.New("a run needs a task: give it with --prompt or --prompt-file"))
		} else if cmd.Flags().Changed("rounds") && req.Rounds == 0 {
			return api.Usage(workflow.CheckRounds(req.Rounds))
		}
		return relay(a, api.StartRun, req, func(r api.Run) string {
			author := a.names().sessions[r.Author]
			return fmt.Sprintf("Started run %s of %s, in session %s.", r.ID, r.Workflow, label(author)) + worktreeWords(author)
		})
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.prompt, "prompt", "", "the task's `text`")
	flags.StringVar(&f.promptFile, "prompt-file", "", "read the task from a `file`, or from standard input if that is -")
	flags.StringVar(&f.name, "name", "", "the `name` of the run, its session and its new mission (default: the start of the task)")
	flags.StringVar(&f.agent, "agent", "", "the author's `agent`")
	flags.StringVar((*string)(&req.Reviewer), "reviewer", "", "the reviewer's `agent` (default: the author's)")
	flags.StringVar(&f.model, "model", "", "the author's `model`")
	flags.StringVar((*string)(&req.ReviewerModel), "reviewer-model", "", "the reviewer's `model`")
	flags.IntVar(&req.Rounds, "rounds", 0, "the `number` of reviews before you decide (default: the workflow's)")
	flags.StringVar(&f.mission, "mission", "", "the `mission` to join")
	worktreeFlags(flags, &f.worktree)
	cmd.MarkFlagsMutuallyExclusive("prompt", "prompt-file")
	a.completeFlag(cmd, "agent", agentChoices)
	a.completeFlag(cmd, "reviewer", agentChoices)
	a.completeFlag(cmd, "mission", missionChoices)
	return cmd
}

func workflowChoices(a *app) (all []cobra.Completion) {
	workflows, _ := ask(a, api.ListWorkflows, api.None{})
	for _, w := range workflows {
		all = append(all, cobra.CompletionWithDesc(string(w.Name), text.Line(w.Description)))
	}
	return all
}
