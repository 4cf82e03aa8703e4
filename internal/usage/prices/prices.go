// Package prices says what a model's tokens cost. It never guesses: a model that is not listed has no price.
package prices

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"director/fleet"
	"director/internal/config"
)

// File is the format of bundled.toml, which `task prices` writes.
type File struct {
	Source string        `toml:"source"`
	Date   string        `toml:"date"`
	Prices config.Prices `toml:"prices"`
}

//go:embed bundled.toml
var bundledText []byte

// bundled is parsed at its first use, so that no command starts more slowly for it.
var bundled = sync.OnceValue(func() (file File) {
	if err := toml.Unmarshal(bundledText, &file); err != nil {
		panic(err)
	}
	file.Prices = byPlainName(file.Prices)
	return file
})

// Date is the day of the bundled prices, as 2006-01-02.
func Date() string { return bundled().Date }

// Table is the user's prices over the bundled ones. The zero value has only the bundled.
type Table struct{ own config.Prices }

// With is the table of a user with these prices, which have passed their Check.
func With(own config.Prices) Table { return Table{byPlainName(own)} }

// Cost is that of one request, since a long prompt can raise its rates. It is false for a model with no price.
func (t Table) Cost(model fleet.Model, tokens fleet.Tokens) (fleet.Dollars, bool) {
	return t.CostWithHourWrites(model, tokens, 0)
}

// hourWriteFactor times the input rate is what Anthropic charges for a cache write that lasts an hour.
const hourWriteFactor = 2

// CostWithHourWrites is Cost for a request in which hourWrites of tokens.CacheWrite are kept for an hour.
func (t Table) CostWithHourWrites(model fleet.Model, tokens fleet.Tokens, hourWrites int64) (fleet.Dollars, bool) {
	price, found := find(t.own, model)
	if !found {
		price, found = find(bundled().Prices, model)
	}
	if !found {
		return 0, false
	}
	r := price.Rates
	for _, tier := range price.Tiers {
		if tokens.Input+tokens.CacheRead+tokens.CacheWrite > tier.Above {
			r = tier.Rates
		}
	}
	hourWrites = max(0, min(hourWrites, tokens.CacheWrite))
	// Where the cache has no rate of its own, its tokens are plain input.
	perMillion := float64(tokens.Input+hourWriteFactor*hourWrites)**r.Input +
		float64(tokens.Output)**r.Output +
		float64(tokens.CacheRead)**cmp.Or(r.CacheRead, r.Input) +
		float64(tokens.CacheWrite-hourWrites)**cmp.Or(r.CacheWrite, r.Input)
	return fleet.Dollars(perMillion / 1e6), true
}

// ContextWindow is how many tokens a model's context holds, or 0 if that is unknown.
func (t Table) ContextWindow(model fleet.Model) int64 {
	if strings.HasSuffix(string(model), millionSuffix) {
		return 1_000_000
	}
	own, _ := find(t.own, model)
	listed, _ := find(bundled().Prices, model)
	return cmp.Or(own.ContextWindow, listed.ContextWindow)
}
