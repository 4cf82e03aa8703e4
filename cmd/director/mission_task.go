package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func taskCommand(a *app) *cobra.Command {
	assign := taskChangeCommand(a, "assign", "Give a task to a session, or to none", api.TaskChange{})
	assign.Use, assign.Example = assign.Use+" SESSION|none", assign.Example+" schema"
	assign.Args = takes(3, 3)
	return group("task", "Plan a mission's work",
		taskAddCommand(a),
		taskListCommand(a),
		assign,
		taskAfterCommand(a),
		taskRenameCommand(a),
		taskMoveCommand(a),
		taskChangeCommand(a, "start", "Mark a task as being done. A session takes it, if nobody has it", api.TaskChange{State: fleet.Doing}),
		taskChangeCommand(a, "done", "Mark a task as done", api.TaskChange{State: fleet.Done}),
		taskChangeCommand(a, "reopen", "Mark a task as still to do", api.TaskChange{State: fleet.Todo}),
		taskChangeCommand(a, "remove", "Remove a task", api.TaskChange{Remove: true}),
	)
}

func taskAddCommand(a *app) *cobra.Command {
	var assignee string
	var after []int
	cmd := &cobra.Command{
		Use: "add MISSION TITLE", Short: "Add a task",
		Example: `  director mission task add billing "Store totals in minor units" --assign schema`,
		Args:    takes(2, 2), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.AddTask, api.TaskRequest{Mission: args[0], Title: args[1], Assignee: assignee, After: after}, func(t api.Task) string {
				return fmt.Sprintf("Added task %d: %s", t.Number, t.Title)
			})
		}),
	}
	cmd.Flags().StringVar(&assignee, "assign", "", "the `session` that is to do it")
	cmd.Flags().IntSliceVar(&after, "after", nil, "the `numbers` of the tasks that must be done first")
	a.completeFlag(cmd, "assign", sessionChoices)
	return cmd
}

func taskAfterCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "after MISSION N [EARLIER...]", Short: "Say which tasks must be done before one",
		Long:    "Say which tasks must be done before task N, in place of those that had to. Its assignee is told when the way is clear.",
		Example: "  director mission task after billing 3 1 2",
		Args:    takes(2, math.MaxInt), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) (err error) {
			numbers := make([]int, len(args)-1)
			for i := range numbers {
				if numbers[i], err = taskNumber(args[i+1]); err != nil {
					return err
				}
			}
			earlier := numbers[1:]
			return relay(a, api.ChangeTask, api.TaskChange{Mission: args[0], Number: numbers[0], After: &earlier}, func(t api.Task) string {
				return table(taskRows([]api.Task{t}, a.names()))
			})
		}),
	}
}

func taskRenameCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "rename MISSION N TITLE", Short: "Rename a task",
		Example: `  director mission task rename billing 2 "Store totals in cents"`,
		Args:    takes(3, 3), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error { return editTask(a, args, api.TaskEdit{Title: &args[2]}) }),
	}
}

func taskMoveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "move MISSION N up|down|first|last", Short: "Move a task in the list. It keeps its number",
		Example: "  director mission task move billing 3 first",
		Args:    takes(3, 3), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			shift, known := map[string]int{"up": -1, "down": 1, "first": -math.MaxInt32, "last": math.MaxInt32}[args[2]]
			if !known {
				return api.Usage(fmt.Errorf("%q is not a way to move: use up, down, first or last", args[2]))
			}
			return editTask(a, args, api.TaskEdit{Shift: shift})
		}),
	}
}

func editTask(a *app, args []string, edit api.TaskEdit) (err error) {
	if edit.Number, err = taskNumber(args[1]); err != nil {
		return err
	}
	edit.Mission = args[0]
	return relay(a, api.EditTask, edit, func(t api.Task) string {
		tasks := []api.Task{t}
		// Only the whole list shows where it went.
		if m, err := ask(a, api.ShowMission, api.MissionRef{Mission: edit.Mission}); err == nil && edit.Shift != 0 {
			tasks = m.Tasks
		}
		return table(taskRows(tasks, a.names()))
	})
}

func taskNumber(word string) (int, error) {
	number, err := strconv.Atoi(word)
	if err != nil {
		return 0, api.Usage(fmt.Errorf("%q is not a task's number: see `director mission task list`", word))
	}
	return number, nil
}

func taskListCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "list MISSION", Aliases: []string{"ls"}, Short: "List a mission's tasks",
		Example: "  director mission task list billing",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) error {
			m, err := ask(a, api.ShowMission, api.MissionRef{Mission: args[0]})
			if err != nil {
				return err
			}
			if len(m.Tasks) == 0 || a.json {
				return show(a, m.Tasks, "Mission "+m.Name+" has no tasks.")
			}
			return printText(table(taskRows(m.Tasks, a.names())))
		}),
	}
}

func taskChangeCommand(a *app, verb, short string, change api.TaskChange) *cobra.Command {
	return &cobra.Command{
		Use: verb + " MISSION N", Short: short,
		Example: "  director mission task " + verb + " billing 2",
		Args:    takes(2, 2), ValidArgsFunction: a.completing(missionChoices),
		RunE: a.run(func(args []string) (err error) {
			if change.Number, err = taskNumber(args[1]); err != nil {
				return err
			}
			change.Mission = args[0]
			if len(args) > 2 {
				change.Assignee = args[2]
			}
			return relay(a, api.ChangeTask, change, func(t api.Task) string {
				if change.Remove {
					return fmt.Sprintf("Removed task %d: %s", t.Number, t.Title)
				}
				return table(taskRows([]api.Task{t}, a.names()))
			})
		}),
	}
}

func taskRows(tasks []api.Task, n names) (rows [][]string) {
	for _, t := range tasks {
		assignee := n.session(t.Assignee)
		if t.NeedsAssignee {
			assignee = "needs an assignee"
		}
		rows = append(rows, []string{"", strconv.Itoa(t.Number), string(t.State), t.Title, assignee, waitWords(t)})
	}
	return rows
}

func waitWords(t api.Task) string {
	if len(t.WaitsFor) == 0 {
		return ""
	}
	return "after " + strings.Trim(fmt.Sprint(t.WaitsFor), "[]")
}

func progress(tasks []api.Task) string {
	done := 0
	for _, t := range tasks {
		if t.State == fleet.Done {
			done++
		}
	}
	return fmt.Sprintf("%d/%d done", done, len(tasks))
}
