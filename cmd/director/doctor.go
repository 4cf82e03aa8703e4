package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"director/cmd/director/internal/doctor"
	"director/internal/home"
	"director/tui"
)

func doctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check tmux, git, the agents, the config, the terminal and the daemon",
		Long:    "Check tmux, git, the agents, the config, the terminal and the daemon, and say how to mend what is wrong.\nIt fails on a problem, and not on a warning. If notify.ntfy is set, it sends a test push.",
		Example: "  director doctor",
		Args:    takes(0, 0),
		RunE: a.run(func([]string) error {
			if a.host != "" {
				return a.runOnHost("", "doctor")
			}
			h, err := home.Find()
			if err != nil {
				return err
			}
			findings := doctor.Examine(a.ctx, h, tui.Check)
			var rows [][]string
			for _, f := range findings {
				rows = append(rows, []string{string(f.Verdict), f.Check, f.Detail})
				if f.Fix != "" {
					rows = append(rows, []string{"", "", f.Fix})
				}
				if f.Verdict == doctor.Problem && err == nil {
					err = fmt.Errorf("found a problem: %s", f.Detail)
				}
			}
			return cmp.Or(show(a, findings, table(rows)), err)
		}),
	}
}
