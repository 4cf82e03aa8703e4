package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func statusLineCommand(a *app) *cobra.Command {
	var forTmux bool
	cmd := &cobra.Command{
		Use: "status", Short: "Print the fleet's counts on one line, for a status bar or a prompt",
		Example: `  director status
  tmux set -g status-right '#(director status --tmux)'`,
		Args: takes(0, 0),
		RunE: a.run(func([]string) error {
			// A status bar runs this with the tmux server's oldest environment, which is no new login.
			_ = os.Unsetenv("SSH_AUTH_SOCK")
			all, err := countAll(a)
			if err != nil {
				return err
			}
			return show(a, all, statusLine(all, forTmux))
		}),
	}
	cmd.Flags().BoolVar(&forTmux, "tmux", false, "print glyphs and numbers in tmux's colours, and nothing for a quiet fleet")
	return cmd
}

// counts is what the status line says. A host that is out of reach counts as it last was.
type counts struct {
	api.Tally
	UnreachableHosts int `json:"unreachable_hosts"`
}

func countAll(a *app) (counts, error) {
	snapshot, err := ask(a, api.Fleet, api.None{})
	all := counts{Tally: api.Count(snapshot.Sessions)}
	if err != nil || a.host != "" || sandboxed() {
		return all, err
	}
	hosts, err := a.hosts()
	for _, h := range hosts {
		all.Tally = all.Plus(h.Tally)
		if h.State != api.Connected {
			all.UnreachableHosts++
		}
	}
	return all, err
}

func statusLine(t counts, forTmux bool) string {
	var parts []string
	for _, count := range []struct {
		n                        int
		glyph, colour, one, many string
	}{
		{t.NeedsYou, "●", "#EF4444", "needs you", "need you"},
		{t.Crashed, "✕", "#D97706", "crashed", "crashed"},
		{t.Working, "◐", "#3B82F6", "working", "working"},
		{t.Paused, "‖", "#64748B", "paused", "paused"},
		{t.SubAgents, "○", "#64748B", "sub-agent", "sub-agents"},
		{t.UnreachableHosts, "?", "#D97706", "host unreachable", "hosts unreachable"},
	} {
		switch {
		case count.n == 0:
		case forTmux:
			parts = append(parts, fmt.Sprintf("#[fg=%s]%s %d#[fg=default]", count.colour, count.glyph, count.n))
		case count.n == 1:
			parts = append(parts, fmt.Sprintf("%s 1 %s", count.glyph, count.one))
		default:
			parts = append(parts, fmt.Sprintf("%s %d %s", count.glyph, count.n, count.many))
		}
	}
	if len(parts) == 0 && !forTmux {
		return "all quiet"
	}
	return strings.Join(parts, "  ")
}
