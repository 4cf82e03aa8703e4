package fleet

import "time"

// AccountID names a subscription: an agent's name, and after a space the folder of its login if that
// is not the usual one.
type AccountID string

// Account is a subscription's allowances, as its freshest session gave them. The tags are the stored format.
type Account struct {
	Agent    AgentName `json:"agent"`
	FiveHour Allowance `json:"five_hour,omitzero"`
	Weekly   Allowance `json:"weekly,omitzero"`
	// Seen is when the agent was given these figures.
	Seen time.Time `json:"seen"`
}

// Allowance is zero while it is unknown. The tags are the stored format.
type Allowance struct {
	UsedPercent float64 `json:"used_percent"`
	// Resets is in UTC, so that == holds.
	Resets time.Time `json:"resets"`
}

// SetAccount says which subscription a session uses, and what it has heard of that. Older figures
// than the fleet has are dropped. The empty id is for a session that pays by the token.
func (f *Fleet) SetAccount(id SessionID, account AccountID, heard Account, now time.Time) {
	if f.Sessions[id].Account != account {
		edit(f.Sessions, id).Account = account
	}
	if was := f.Accounts[account]; account != "" && (was == nil || heard.Seen.After(was.Seen)) {
		heard = heard.withoutExpired(now)
		f.Accounts[account] = &heard
	}
}

// withoutExpired forgets each allowance that has reset, as nothing is known of the next.
func (a Account) withoutExpired(now time.Time) Account {
	for _, allowance := range []*Allowance{&a.FiveHour, &a.Weekly} {
		if !allowance.Resets.After(now) {
			*allowance = Allowance{}
		}
	}
	return a
}
