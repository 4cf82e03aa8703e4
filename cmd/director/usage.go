package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

func usageCommand(a *app) *cobra.Command {
	var by string
	var since sinceFlag
	cmd := &cobra.Command{
		Use: "usage", Short: "Say what was spent, and how much of each subscription's allowance is used",
		Long: `Say what agents have spent, in tokens and dollars, and how much of each subscription's allowance is used.
Removed sessions still count. "~" marks an estimate, and "+" a sum that lacks a price.`,
		Example: `  director usage
  director usage --by mission --since 8h
  director usage --by day --since 7d --json`,
		Args: takes(0, 0),
		RunE: a.run(func([]string) error {
			req := api.UsageRequest{By: api.Grouping(strings.ToLower(by)), Since: since.Time}
			if err := req.By.Check(); err != nil {
				return err
			}
			return relay(a, api.ShowUsage, req, usageReportWords)
		}),
	}
	cmd.Flags().StringVar(&by, "by", string(api.BySession), "a row for each of this `kind`: session, mission, agent, model or day")
	cmd.Flags().Var(&since, "since", "begin at this time: 90m, 2d, 23:10, 2026-03-01 or RFC 3339")
	a.completeFlag(cmd, "by", oneOf(api.Groupings...))
	return cmd
}

func usageReportWords(r api.UsageReport) string {
	var spent string
	switch {
	case len(r.Rows) == 0 && r.Since.IsZero():
		spent = "Nothing has been spent.\n"
	case len(r.Rows) == 0:
		spent = "Nothing has been spent since " + clock(r.Since.Time) + ".\n"
	case r.Since.IsZero():
		spent = usageTable(r)
	default:
		spent = "Since " + clock(r.Since.Time) + "\n" + usageTable(r)
	}
	for _, section := range []string{usageNotes(r), allowanceTable(r.Accounts)} {
		if section != "" {
			spent += "\n" + section
		}
	}
	return spent
}

func usageTable(r api.UsageReport) string {
	const nameWidth = 40
	nameless := cmp.Or(map[api.Grouping]string{api.BySession: "(removed sessions)", api.ByMission: "(no mission)"}[r.By], "(unknown)")
	rows := [][]string{{strings.ToUpper(string(r.By)), "INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", "COST"}}
	add := func(name string, c api.Consumption) {
		cost := c.CostWords()
		if r.Total.Unpriced && !strings.HasSuffix(cost, "+") {
			cost += " " // So that the digits line up.
		}
		rows = append(rows, []string{name, tokenWords(c.InputTokens), tokenWords(c.OutputTokens), tokenWords(c.CacheReadTokens), tokenWords(c.CacheWriteTokens), cost})
	}
	namesakes := map[string]int{}
	for _, row := range r.Rows {
		namesakes[row.Name]++
	}
	for _, row := range r.Rows {
		name := text.Clip(cmp.Or(row.Name, nameless), nameWidth)
		if namesakes[row.Name] > 1 {
			name += " (" + row.ID + ")"
		}
		add(name, row.Usage)
	}
	add("Total", r.Total)
	for column := 1; column < len(rows[0]); column++ {
		alignRight(rows, column)
	}
	return table(rows)
}

// tokenWords is a dash for a count that the agent does not give.
func tokenWords(n api.Null[int64]) string {
	if !n.Known {
		return "-"
	}
	return fleet.TokenWords(n.Value)
}

func alignRight(rows [][]string, column int) {
	width := 0
	for _, row := range rows {
		width = max(width, ansi.StringWidth(row[column]))
	}
	for _, row := range rows {
		row[column] = fmt.Sprintf("%*s", width, row[column])
	}
}

func usageNotes(r api.UsageReport) (notes string) {
	if r.Total.Estimate && r.Total.CostUSD.Known {
		notes += "~ On a subscription, dollars are an estimate at API prices.\n"
	}
	if r.Total.Unpriced && r.Total.CostUSD.Known {
		notes += "+ This sum leaves out what has no price.\n"
	}
	if len(r.UnpricedModels) > 0 {
		notes += fmt.Sprintf("There is no price for %s. To count it from now on, give its input and output\nin dollars per million tokens, under [usage.prices.%q] in config.toml.\n",
			strings.Join(oneOf(r.UnpricedModels...)(nil), ", "), r.UnpricedModels[0])
	}
	return notes
}

func allowanceTable(accounts []api.Account) string {
	if len(accounts) == 0 {
		return ""
	}
	rows := [][]string{{"ACCOUNT", "5-HOUR", "WEEKLY"}}
	for _, account := range accounts {
		rows = append(rows, []string{account.Name, allowanceWords(account.FiveHour), allowanceWords(account.Weekly)})
	}
	return table(rows)
}

func allowanceWords(a *api.Allowance) string {
	switch {
	case a == nil:
		return "unknown"
	case a.ResetsAt.Before(time.Now()):
		return "was reset at " + clock(a.ResetsAt)
	}
	return fmt.Sprintf("%.0f%% used, resets %s", a.UsedPercent, clock(a.ResetsAt))
}

// spentWords is a cost, out of a budget if there is one, and its tokens. It is empty if there is nothing to say.
func spentWords(c api.Consumption, budget fleet.Dollars) string {
	words := c.CostWordsOf(budget)
	if c.Estimate && c.CostUSD.Known {
		words += ", an estimate at API prices"
	}
	if c.Unpriced && c.CostUSD.Known {
		words += ", and some has no price"
	}
	if c.InputTokens.Known {
		words += fmt.Sprintf(" (tokens: %s in, %s out, %s cache read, %s cache write)",
			tokenWords(c.InputTokens), tokenWords(c.OutputTokens), tokenWords(c.CacheReadTokens), tokenWords(c.CacheWriteTokens))
	}
	return strings.TrimSpace(words)
}

func contextWords(c api.Consumption) string {
	if !c.ContextPercent.Known {
		return ""
	}
	return fmt.Sprintf("%.0f%% full", c.ContextPercent.Value)
}
