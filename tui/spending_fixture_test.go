package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

func costing(dollars fleet.Dollars) fleet.Usage {
	n := int64(dollars * 1000)
	return fleet.Usage{Tokens: fleet.Tokens{Input: 4 * n, Output: 9 * n, CacheRead: 700 * n, CacheWrite: 30 * n}, Cost: dollars, Priced: true}
}

var unpriced = fleet.Usage{Tokens: fleet.Tokens{Input: 900, Output: 12}, Unpriced: true}

func (r *rig) spend(id fleet.SessionID, model fleet.Model, percent float64, u fleet.Usage) {
	r.fleet.Spend(id, fleet.Charge{At: noon, Agent: "claude", Model: model, Usage: u}, noon)
	r.fleet.SetContext(id, fleet.Context{Model: model, Percent: percent, Known: true})
}

func (r *rig) decide(mission fleet.MissionID, who string, texts ...string) {
	for _, text := range texts {
		m := r.fleet.Missions[mission]
		m.Decisions = append(m.Decisions, fleet.Decision{At: noon, Name: who, Text: text})
	}
}

// apply lets the rules draw their conclusions, as the daemon does after each change.
func (r *rig) apply() *rig {
	r.fleet.Settle(noon)
	clear(r.fleet.Inboxes)
	return r.publish()
}

// withSpending is for the billing fleet. Flaky tests has spent its budget.
func (r *rig) withSpending() *rig {
	r.spend("design", "claude-opus-4-5-20251101", 31, costing(3.4))
	r.spend("invoice api", "gpt-5.1-codex", 12, costing(1.85))
	r.spend("fixtures", "claude-sonnet-4-5", 84.6, costing(2.1))
	r.spend("schema", "claude-sonnet-4-5", 9, costing(1.75))
	r.spend("triage", "claude-opus-4-5", 44, costing(4))
	r.spend("retry logic", "claude-3-5-haiku", 5, costing(1.1))
	r.fleet.SetBudget("Billing rewrite", 25)
	r.fleet.SetBudget("Flaky tests", 5)
	r.fleet.SetAccount("schema", "claude", fleet.Account{
		Agent: "claude", Seen: noon,
		FiveHour: fleet.Allowance{UsedPercent: 61, Resets: noon.Add(200 * time.Minute)}, Weekly: fleet.Allowance{UsedPercent: 23, Resets: noon.AddDate(0, 0, 3)},
	}, noon)
	r.decide("Billing rewrite", "design", "Use floats", "Totals are in minor units", "Round once, at the end")
	r.decide("Billing rewrite", "", "Old invoices stay\nas they were printed")
	return r.apply()
}

func usageReport(rows ...api.UsageRow) (report api.UsageReport) {
	var total fleet.Usage
	for i, row := range rows {
		total = total.Plus(row.Usage.Usage())
		report.Hours = append(report.Hours, api.UsageHour{At: noon.Add(time.Duration(i-len(rows)) * time.Hour), Usage: row.Usage})
	}
	report.Rows, report.Total = rows, api.ConsumptionOf(total)
	return report
}

func reportRow(id, name string, u fleet.Usage) api.UsageRow {
	return api.UsageRow{ID: id, Name: name, Usage: api.ConsumptionOf(u)}
}

// answerUsage gives the open usage page a report for each host, in a rig that has no daemon.
func (r *rig) answerUsage(reports ...api.UsageReport) *rig {
	p := r.dialogs.Page().(*usagePage)
	for i, report := range reports {
		h := r.hosts.all[i]
		p.answers[h] = &usageAnswer{request: p.request(), day: h.snapshot.Spending.Day, report: report}
	}
	p.addUp()
	return r.deliver(ui.Callback(func() tea.Cmd { return nil }))
}

// showingUsage opens a usage page that has a report of every session.
func (r *rig) showingUsage() {
	var rows []api.UsageRow
	for _, s := range r.hosts.board.sessions {
		rows = append(rows, reportRow(string(s.ID), s.Name, s.Usage.Usage()))
	}
	r.hit("u").answerUsage(usageReport(rows...))
}
