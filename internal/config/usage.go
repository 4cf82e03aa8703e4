package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"director/fleet"
)

// Usage says what models cost, and how a subscription's allowance is shared out.
type Usage struct {
	ReservePercent uint8  `toml:"reserve_percent" doc:"Pause an account's Workers once this share of its 5-hour or weekly allowance is used, or 0 for never."`
	Prices         Prices `toml:"prices" doc:"A table for each model whose price is missing or wrong, with input, output, cache_read and cache_write in dollars per million tokens. docs/usage.md has an example."`
}

// Prices are by the model's name.
type Prices map[fleet.Model]Price

// Price is what one model costs.
type Price struct {
	Rates
	// ContextWindow is in tokens, and zero if it is unknown.
	ContextWindow int64  `toml:"context_window,omitempty"`
	Tiers         []Tier `toml:"tiers,omitempty,inline"`
}

// Tier has the rates of a whole request whose prompt has more than Above tokens.
type Tier struct {
	Above int64 `toml:"above"`
	Rates
}

// Rates are in dollars per million tokens. Input and Output are always set.
type Rates struct {
	Input      *float64 `toml:"input"`
	Output     *float64 `toml:"output"`
	CacheRead  *float64 `toml:"cache_read,omitempty"`
	CacheWrite *float64 `toml:"cache_write,omitempty"`
}

// maxRate is a dollar a token. It keeps every sum finite.
const maxRate = 1e6

func (u Usage) check() error {
	if u.ReservePercent > 100 {
		return fmt.Errorf("usage.reserve_percent is %d, and must be from 0 to 100", u.ReservePercent)
	}
	return u.Prices.Check()
}

// Check refuses a price that could not be charged.
func (p Prices) Check() error {
	for _, model := range slices.Sorted(maps.Keys(p)) {
		if strings.TrimSpace(string(model)) == "" {
			return errors.New("usage.prices has a model with no name")
		} else if err := p[model].check(); err != nil {
			return fmt.Errorf("usage.prices.%.80q: %w", model, err)
		}
	}
	return nil
}

func (p Price) check() error {
	if p.ContextWindow < 0 {
		return errors.New("context_window must be a number of tokens")
	}
	var last int64
	for _, tier := range p.Tiers {
		if tier.Above <= last {
			return errors.New("each of the tiers needs above, a number of tokens, and the smallest comes first")
		} else if err := tier.check(); err != nil {
			return fmt.Errorf("the tier above %d: %w", tier.Above, err)
		}
		last = tier.Above
	}
	return p.Rates.check()
}

func (r Rates) check() error {
	if r.Input == nil || r.Output == nil {
		return errors.New("input and output are both needed, in dollars per million tokens")
	}
	for _, rate := range []*float64{r.Input, r.Output, r.CacheRead, r.CacheWrite} {
		// Written so that nan fails too.
		if valid := rate == nil || *rate >= 0 && *rate <= maxRate; !valid {
			return fmt.Errorf("%v is not a price: give dollars per million tokens, from 0 to 1000000", *rate)
		}
	}
	return nil
}
