package main

import (
	"context"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
	"director/internal/api/autostart"
	"director/internal/home"
	"director/internal/text"
)

// completionTimeout keeps a host that is out of reach from hanging the shell.
const completionTimeout = 3 * time.Second

// choices lists what an argument or a flag can be.
type choices func(*app) []cobra.Completion

// completing offers each argument's choices in turn.
func (a *app) completing(each ...choices) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.offer(each[len(args)])
	}
}

func (a *app) completeFlag(cmd *cobra.Command, flag string, c choices) {
	_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return a.offer(c)
	})
}

// offer starts no daemon: pressing tab should leave nothing running.
func (a *app) offer(c choices) ([]cobra.Completion, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(a.ctx, completionTimeout)
	defer cancel()
	h, _ := home.Find()
	a.ctx = ctx
	a.client = api.Guest(autostart.Link{Home: h, Passive: true})
	return c(a), cobra.ShellCompDirectiveNoFileComp
}

func sessionChoices(a *app) (all []cobra.Completion) {
	snapshot, _ := ask(a, api.Fleet, api.None{})
	for _, s := range snapshot.Sessions {
		all = append(all, cobra.CompletionWithDesc(strconv.Itoa(s.Number), text.Line(s.Title())))
	}
	return all
}

func missionChoices(a *app) (all []cobra.Completion) {
	snapshot, _ := ask(a, api.Fleet, api.None{})
	for _, m := range snapshot.Missions {
		all = append(all, cobra.CompletionWithDesc(string(m.ID), text.Line(m.Name)))
	}
	return all
}

func agentChoices(a *app) (all []cobra.Completion) {
	agents, _ := ask(a, api.ListAgents, api.Environment{Env: os.Environ()})
	for _, agent := range agents {
		all = append(all, cobra.CompletionWithDesc(string(agent.Name), agent.Title))
	}
	return all
}

func oneOf[S ~string](values ...S) choices {
	return func(*app) (all []cobra.Completion) {
		for _, value := range values {
			all = append(all, string(value))
		}
		return all
	}
}

var roleChoices = oneOf(fleet.Architect, fleet.Manager, fleet.Worker, fleet.Standalone, "none")
