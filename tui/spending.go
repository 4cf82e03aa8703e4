package tui

import (
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// warnShare is how much of a budget or an allowance may be used before its figure warns.
const warnShare = 0.8

// costText is empty if nothing was spent.
func costText(u fleet.Usage) string {
	if u.Cost == 0 && !u.Unpriced {
		return ""
	}
	return u.CostWords()
}

// roughCostText is for a row or a heading, where the digits of less than a cent are noise.
func roughCostText(u fleet.Usage) string {
	if u.Cost > 0 && u.Cost < 0.01 && !u.Unpriced {
		return "<$0.01"
	}
	return costText(u)
}

// costNotes explains the marks that costText gives a usage.
func costNotes(u fleet.Usage) []string {
	var notes []string
	if u.Estimate && u.Cost > 0 {
		notes = append(notes, "~ is an estimate at API prices, as a subscription pays.")
	}
	if u.Unpriced && u.Cost > 0 {
		notes = append(notes, "+ leaves out a model that has no price.")
	}
	return notes
}

// usageLines is the whole of a usage, with its cost as the caller words it. It is empty if nothing is known.
func usageLines(t *ui.Theme, cost ui.Span, u fleet.Usage, width int) []ui.Line {
	lines := append(ui.Wrap(cost, width), ui.Wrap(t.Muted.Span(tokensPhrase(u.Tokens)), width)...)
	return append(lines, ui.Wrap(t.Faint.Span(strings.Join(costNotes(u), "\n")), width)...)
}

// spending is what the mission has spent, and of what budget.
func (m *mission) spending(t *ui.Theme) ui.Span {
	ink := t.Muted
	switch {
	case !m.BudgetUSD.Known:
		return ink.Span(roughCostText(m.Usage.Usage()))
	case m.BudgetSpent:
		ink = t.Paused
	case m.Usage.CostUSD.Value >= m.BudgetUSD.Value*warnShare:
		ink = t.Warning
	}
	return ink.Span(m.Usage.CostWordsOf(m.BudgetUSD.Value))
}

// spentToday is the sum over the hosts, each by its own midnight.
func (hs *hostSet) spentToday() (sum fleet.Usage) {
	for _, h := range hs.all {
		if spending := h.snapshot.Spending; hs.now().Before(spending.DayEnds.Time) {
			sum = sum.Plus(spending.Day.Usage())
		}
	}
	return sum
}

// allowance is one of an account's two.
type allowance struct {
	api.Allowance
	account, period string
}

// allowances is those of all hosts that are known, and have not reset since.
func (hs *hostSet) allowances() []allowance {
	var all []allowance
	for _, h := range hs.all {
		for _, account := range h.snapshot.Spending.Accounts {
			add := func(a *api.Allowance, period string) {
				if a != nil && a.ResetsAt.After(hs.now()) {
					all = append(all, allowance{*a, account.Name + h.suffix(), period})
				}
			}
			add(account.FiveHour, "5h")
			add(account.Weekly, "week")
		}
	}
	return all
}

// fullestAllowance is the zero one if none has been used.
func (hs *hostSet) fullestAllowance() (fullest allowance) {
	for _, a := range hs.allowances() {
		if a.UsedPercent > fullest.UsedPercent {
			fullest = a
		}
	}
	return fullest
}

func (a allowance) ink(t *ui.Theme) ui.Ink {
	if a.UsedPercent >= 100*warnShare {
		return t.Warning
	}
	return t.Muted
}

func (a allowance) bar(t *ui.Theme, width int) ui.Line {
	return bar(t, a.ink(t), int(a.UsedPercent*float64(width)/100+0.5), width)
}

func (a allowance) resets(now time.Time) string { return "resets " + clockTime(a.ResetsAt, now) }
