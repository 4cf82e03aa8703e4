package api

import (
	"maps"
	"math"
	"slices"
	"time"

	"director/fleet"
)

// Consumption is fleet.Usage as clients see it. What is unknown is null.
type Consumption struct {
	InputTokens      Null[int64] `json:"input_tokens"`
	OutputTokens     Null[int64] `json:"output_tokens"`
	CacheReadTokens  Null[int64] `json:"cache_read_tokens"`
	CacheWriteTokens Null[int64] `json:"cache_write_tokens"`
	// CostUSD leaves out what has no price, and is null if nothing has one.
	CostUSD Null[fleet.Dollars] `json:"cost_usd"`
	// ContextPercent is known only for a session.
	ContextPercent Null[float64] `json:"context_percent"`
	// Unpriced means that some of the tokens have no price.
	Unpriced bool `json:"unpriced"`
	// Estimate means that a subscription paid for some, so that the cost is what the API would have charged.
	Estimate bool `json:"estimate"`
}

// ConsumptionOf is a usage as clients see it.
func ConsumptionOf(u fleet.Usage) Consumption {
	count := func(n int64) Null[int64] { return Null[int64]{n, u.Tokens != fleet.Tokens{}} }
	writes := count(u.CacheWrite)
	writes.Known = writes.Known && (u.CacheWrite > 0 || !u.WritesUntold)
	// Rounding hides the dust that sums of binary fractions leave.
	cost := fleet.Dollars(math.Round(float64(u.Cost)*1e9) / 1e9)
	return Consumption{
		InputTokens: count(u.Input), OutputTokens: count(u.Output), CacheReadTokens: count(u.CacheRead), CacheWriteTokens: writes,
		CostUSD: Null[fleet.Dollars]{cost, u.Priced}, Unpriced: u.Unpriced, Estimate: u.Estimate,
	}
}

// Usage is the way back from ConsumptionOf, for adding up.
func (c Consumption) Usage() fleet.Usage {
	return fleet.Usage{
		Tokens: fleet.Tokens{Input: c.InputTokens.Value, Output: c.OutputTokens.Value, CacheRead: c.CacheReadTokens.Value, CacheWrite: c.CacheWriteTokens.Value},
		Cost:   c.CostUSD.Value, Priced: c.CostUSD.Known, Unpriced: c.Unpriced, Estimate: c.Estimate,
		WritesUntold: c.InputTokens.Known && !c.CacheWriteTokens.Known,
	}
}

// Spending is what a snapshot has of the whole fleet's usage.
type Spending struct {
	// Day is the usage of the last day that had any. That is today until DayEnds.
	Day      Consumption `json:"day"`
	DayEnds  NullTime    `json:"day_ends"`
	Accounts []Account   `json:"accounts"`
}

// Account is a subscription. An allowance is null while it is unknown.
type Account struct {
	Name     string          `json:"name"`
	Agent    fleet.AgentName `json:"agent"`
	FiveHour *Allowance      `json:"five_hour"`
	Weekly   *Allowance      `json:"weekly"`
}

// Allowance is how much of a subscription's limit has been used.
type Allowance struct {
	UsedPercent float64   `json:"used_percent"`
	ResetsAt    time.Time `json:"resets_at"`
}

func spendingOf(f *fleet.Fleet) Spending {
	day, ends := f.LatestSpending(time.Local)
	view := Spending{Day: ConsumptionOf(day), DayEnds: NullTime{wholeSeconds(ends)}, Accounts: []Account{}}
	for _, id := range slices.Sorted(maps.Keys(f.Accounts)) {
		a := f.Accounts[id]
		view.Accounts = append(view.Accounts, Account{string(id), a.Agent, allowanceOf(a.FiveHour), allowanceOf(a.Weekly)})
	}
	return view
}

func allowanceOf(a fleet.Allowance) *Allowance {
	if a.Resets.IsZero() {
		return nil
	}
	return &Allowance{a.UsedPercent, wholeSeconds(a.Resets)}
}
