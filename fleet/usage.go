package fleet

import "time"

// Dollars is an amount of US dollars.
type Dollars float64

// Tokens means the same for every agent: Input leaves out the cache, and Output includes reasoning.
// The tags are the stored format.
type Tokens struct {
	Input      int64 `json:"input,omitempty"`
	Output     int64 `json:"output,omitempty"`
	CacheRead  int64 `json:"cache_read,omitempty"`
	CacheWrite int64 `json:"cache_write,omitempty"`
}

// Plus is the sum of two counts.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Usage is tokens and what they cost. The zero value is "nothing is known". The tags are the stored format.
type Usage struct {
	Tokens
	Cost Dollars `json:"cost,omitempty"`
	// Priced means that some of it has a price, and Unpriced that some has none, which Cost leaves out.
	Priced   bool `json:"priced,omitempty"`
	Unpriced bool `json:"unpriced,omitempty"`
	// Estimate means that a subscription paid for some of it, so that Cost is what the API would have charged.
	Estimate bool `json:"estimate,omitempty"`
	// WritesUntold means that some of it is an agent's that does not tell writes to the cache from other input.
	WritesUntold bool `json:"writes_untold,omitempty"`
}

// Plus is the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		u.Tokens.Plus(v.Tokens), u.Cost + v.Cost,
		u.Priced || v.Priced, u.Unpriced || v.Unpriced, u.Estimate || v.Estimate, u.WritesUntold || v.WritesUntold,
	}
}

// Charge is what one model was asked for at one time.
type Charge struct {
	At    time.Time
	Agent AgentName
	Model Model
	Usage
}

// Spend adds a charge to a session, to the mission that it is on now, and to the fleet's spending.
func (f *Fleet) Spend(id SessionID, c Charge, now time.Time) {
	s := edit(f.Sessions, id)
	s.Usage = s.Usage.Plus(c.Usage)
	if mission := f.payingMission(s); mission != "" {
		m := edit(f.Missions, mission)
		m.Usage = m.Usage.Plus(c.Usage)
	}
	f.recordSpending(s, c, now)
}

// Context is how full a session's conversation was at its last answer. The tags are the stored format.
type Context struct {
	// Model is the one that gave that answer.
	Model Model `json:"model,omitempty"`
	// Percent counts only if it is Known.
	Percent float64 `json:"percent,omitempty"`
	Known   bool    `json:"known,omitempty"`
}

// nearlyFullPercent leaves room for a hand-over note before an agent compacts by itself.
const nearlyFullPercent = 80

// NearlyFull reports whether it is time to think of a successor.
func (c Context) NearlyFull() bool { return c.Known && c.Percent >= nearlyFullPercent }

// SetContext records how full a session's conversation is.
func (f *Fleet) SetContext(id SessionID, c Context) {
	if f.Sessions[id].Context != c {
		edit(f.Sessions, id).Context = c
	}
}
