package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func hostCommand(a *app) *cobra.Command {
	cmd := group("host", "Put the fleets of other machines on this rail", hostAddCommand(a), hostListCommand(a), hostRemoveCommand(a))
	cmd.Long = `A host is another machine that has Director, and that ssh can log in to without asking anything.
The dashboard, the status line and notifications span all hosts. Any command takes --host NAME.`
	return cmd
}

func hostAddCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "add NAME DESTINATION", Short: "Add a host, at a destination as ssh takes it",
		Long: "Add a host, at a destination as ssh takes it. One that cannot be reached now is added too, with a warning.",
		Example: `  director host add big me@big.example.com
  director host add lab ssh://lab.example.com:2222`,
		Args: takes(2, 2), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.run(func(args []string) error {
			h, err := ask(a, api.AddHost, api.HostRequest{Name: args[0], Destination: args[1]})
			if err != nil {
				return err
			}
			words := "Added " + h.Name + "."
			if h.State == api.Connected {
				words += fmt.Sprintf(" It has Director %s, and %s.", h.Version, plural(h.Sessions, "session"))
			} else {
				warn([]string{hostTrouble(h)})
			}
			return show(a, h, words)
		}),
	}
}

func hostTrouble(h api.Host) string {
	return fmt.Sprintf("cannot reach %s: %s", h.Name, cmp.Or(h.Error, "it has not answered yet"))
}

func hostListCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the hosts, after another try at those out of reach",
		Example: "  director host list",
		Args:    takes(0, 0),
		RunE:    a.run(func([]string) error { return relay(a, api.ListHosts, api.HostsRequest{Check: true}, hostTable) }),
	}
}

func hostTable(hosts []api.Host) string {
	if len(hosts) == 0 {
		return "There are no hosts. Add one with `director host add NAME DESTINATION`."
	}
	rows := [][]string{{"NAME", "DESTINATION", "STATE", "FOR", "VERSION", "SESSIONS", "NEED YOU"}}
	var troubles []string
	for _, h := range hosts {
		sessions, red := "-", "-"
		if h.Version != "" {
			sessions, red = strconv.Itoa(h.Sessions), strconv.Itoa(h.Tally.NeedsYou)
		}
		rows = append(rows, []string{h.Name, h.Destination, string(h.State), age(h.Since), orDash(h.Version), sessions, red})
		if h.Error != "" {
			troubles = append(troubles, h.Name+": "+h.Error)
		}
	}
	return table(rows) + "\n" + strings.Join(troubles, "\n")
}

func hostRemoveCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Aliases: []string{"rm"}, Short: "Forget a host, and leave its sessions running",
		Example: "  director host remove big",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(hostChoices),
		RunE: a.run(func(args []string) error {
			return relay(a, api.RemoveHost, api.HostRequest{Name: args[0]}, func(h api.Host) string {
				return "Removed " + h.Name + ". Its sessions go on."
			})
		}),
	}
}

func hostChoices(a *app) (all []cobra.Completion) {
	hosts, _ := a.hosts()
	for _, h := range hosts {
		all = append(all, cobra.CompletionWithDesc(h.Name, h.Destination))
	}
	return all
}

// hosts is this machine's hosts as they were last heard, whatever --host says.
func (a *app) hosts() ([]api.Host, error) {
	client, err := a.connectHere()
	if err != nil {
		return nil, err
	}
	return api.ListHosts.Call(a.ctx, client, api.HostsRequest{})
}
