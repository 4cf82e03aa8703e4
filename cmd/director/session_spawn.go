package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

type spawnFlags struct {
	name, agent, model, prompt, promptFile, role, mission, supervisor string
	standalone, service                                               bool
	worktree                                                          api.WorktreeWish
	// DevThrottle's spellings.
	purpose, command, commandArgs string
}

func spawnCommand(a *app) *cobra.Command {
	var f spawnFlags
	cmd := &cobra.Command{
		Use:   "spawn [DIR] [-- ARG...]",
		Short: "Start a session",
		Long: `Start a session in DIR, or in the current folder.

Run inside a session, it starts a Worker of that session, on the same mission.
With --agent, what follows -- is added to the agent's arguments. Without it, that is the whole command.`,
		Example: `  director session spawn --name docs --prompt "Update the README"
  director session spawn ~/src/billing --agent codex --role architect --mission billing
  director session spawn --service -- npm run dev`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if dirs, _ := atDash(cmd, args); len(dirs) > 1 {
			return errors.New("spawn takes one folder: put a command after --, and a prompt after --prompt")
		}
		return nil
	}
	cmd.RunE = a.run(func(args []string) error {
		req, err := f.request(atDash(cmd, args))
		if err != nil {
			return err
		}
		if req.Dir, err = a.folder(req.Dir); err != nil {
			return err
		}
		return relay(a, api.Spawn, req, func(s api.Session) string { return spawned(a, s, req.Mission == "") })
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.name, "name", "", "the session's `name` (default: it shows the gist of its first prompt)")
	flags.StringVar(&f.agent, "agent", "", "the `agent` or shell to start: 'director agent list' names them")
	flags.StringVar(&f.model, "model", "", "the `model`, as the agent names it")
	flags.StringVar(&f.prompt, "prompt", "", "the first prompt's `text`")
	flags.StringVar(&f.promptFile, "prompt-file", "", "read the first prompt from a `file`, or from standard input if that is -")
	flags.StringVar(&f.role, "role", "", "declare a `role`: architect, manager, worker or standalone")
	flags.StringVar(&f.mission, "mission", "", "the `mission` to join, or none (default: the Supervisor's)")
	flags.StringVar(&f.supervisor, "supervisor", "", "the `session` to answer to, self or none (default: the caller)")
	flags.BoolVar(&f.standalone, "standalone", false, "answer to the person, and not to the calling session")
	flags.BoolVar(&f.service, "service", false, "run the command as a service, which is never red for being quiet")
	worktreeFlags(flags, &f.worktree)
	flags.StringVar(&f.supervisor, "controlled-by", "", "the same as --supervisor `session`")
	flags.StringVar(&f.purpose, "purpose", "", "`text` to name the session by, if it has no --name")
	flags.StringVar(&f.command, "command", "", "the `program` to run, in place of an agent")
	flags.StringVar(&f.commandArgs, "command-args", "", "`arguments`, quoted as in a shell")
	cmd.MarkFlagsMutuallyExclusive("prompt", "prompt-file")
	cmd.MarkFlagsMutuallyExclusive("supervisor", "controlled-by", "standalone")
	a.completeFlag(cmd, "agent", agentChoices)
	a.completeFlag(cmd, "role", roleChoices)
	a.completeFlag(cmd, "mission", missionChoices)
	a.completeFlag(cmd, "supervisor", sessionChoices)
	return cmd
}

func atDash(cmd *cobra.Command, args []string) (before, after []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

func (f spawnFlags) request(dirs, rest []string) (req api.SpawnRequest, err error) {
	req = api.SpawnRequest{
		Name: cmp.Or(f.name, text.Clip(text.Line(f.purpose), fleet.MaxNameChars)), Agent: fleet.AgentName(f.agent), Model: fleet.Model(f.model),
		Prompt: f.prompt, Supervisor: f.supervisor, Mission: f.mission, Service: f.service, WorktreeWish: f.worktree, Env: os.Environ(),
	}
	if f.standalone {
		req.Supervisor = "none"
	}
	if f.role != "" {
		if req.Role, err = fleet.ParseRole(f.role); err != nil {
			return req, api.Usage(err)
		}
	}
	if req.Args, err = f.args(rest); err != nil {
		return req, api.Usage(err)
	}
	if f.promptFile != "" {
		if req.Prompt, err = readText(f.promptFile); err != nil {
			return req, err
		}
	}
	req.Dir = strings.Join(dirs, "")
	return req, fleet.CheckPrompt(req.Prompt)
}

func (f spawnFlags) args(rest []string) ([]string, error) {
	args, err := shellquote.Split(f.commandArgs)
	switch raw := strings.EqualFold(f.agent, "RawCli"); {
	case err != nil:
		return nil, fmt.Errorf("--command-args cannot be split: %w", err)
	case f.command != "" && f.agent != "" && !raw:
		return nil, errors.New("--command runs a program in place of an agent: leave out --agent, or give RawCli")
	case f.command != "":
		return slices.Concat([]string{f.command}, args, rest), nil
	case raw && len(rest) == 0:
		return nil, errors.New("the agent RawCli needs a program: give --command")
	case len(args) > 0 && f.agent == "":
		return nil, errors.New("--command-args needs --command or --agent")
	}
	return append(args, rest...), nil
}

func spawned(a *app, s api.Session, inherits bool) string {
	words := fmt.Sprintf("Started %s, id %s. %s.", label(s), s.ID, s.Explanation) + worktreeWords(s)
	if s.Mission == "" {
		return words
	}
	mission, _ := ask(a, api.ShowMission, api.MissionRef{Mission: string(s.Mission)})
	if inherits {
		return words + "\nMission: " + mission.Name + ", inherited from its Supervisor."
	}
	return words + "\nMission: " + mission.Name + "."
}
