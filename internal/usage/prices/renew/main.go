// Renew turns models.dev's api.json, on standard input, into the bundled price table. `task prices` runs it.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/pelletier/go-toml/v2"

	"director/fleet"
	"director/internal/config"
	"director/internal/usage/prices"
)

// providers make the models of the built-in agents. Of two that list a model, the later wins.
var providers = []string{"alibaba", "google", "openai", "anthropic"}

const header = "# `task prices` writes this file from models.dev's data, whose licence is in LICENSE beside it.\n# Rates are in US dollars per million tokens.\n"

type provider struct {
	Models map[fleet.Model]struct {
		ToolCall bool `json:"tool_call"`
		Limit    struct{ Context int64 }
		Cost     *cost
	}
}

type cost struct {
	Input, Output, Reasoning *float64
	CacheRead                *float64 `json:"cache_read"`
	CacheWrite               *float64 `json:"cache_write"`
	Tiers                    []cost
	Tier                     struct{ Size int64 }
}

func (c cost) rates() config.Rates {
	return config.Rates{Input: c.Input, Output: c.Output, CacheRead: c.CacheRead, CacheWrite: c.CacheWrite}
}

func main() {
	file := prices.File{Source: "https://models.dev", Prices: config.Prices{}}
	flag.StringVar(&file.Date, "date", time.Now().Format(time.DateOnly), "the day of the data")
	out := flag.String("o", "internal/usage/prices/bundled.toml", "the file to write")
	flag.Parse()
	if err := renew(file, *out); err != nil {
		log.Fatal(err)
	}
}

func renew(file prices.File, out string) error {
	var catalog map[string]provider
	if err := json.NewDecoder(os.Stdin).Decode(&catalog); err != nil {
		return fmt.Errorf("cannot read api.json: %w", err)
	}
	for _, name := range providers {
		if len(catalog[name].Models) == 0 {
			return fmt.Errorf("api.json has no models of %s", name)
		}
		for id, model := range catalog[name].Models {
			// No agent runs without tools. Reasoning is counted as output, so it can have no rate of its own.
			c := model.Cost
			if !model.ToolCall || c == nil || c.Output == nil || c.Reasoning != nil && *c.Reasoning != *c.Output {
				continue
			}
			price := config.Price{Rates: c.rates(), ContextWindow: model.Limit.Context}
			for _, tier := range c.Tiers {
				price.Tiers = append(price.Tiers, config.Tier{Above: tier.Tier.Size, Rates: tier.rates()})
			}
			file.Prices[id] = price
		}
	}
	if err := file.Prices.Check(); err != nil {
		return err
	}
	text, err := toml.Marshal(file)
	if err != nil {
		return err
	}
	return os.WriteFile(out, append([]byte(header), text...), 0o644)
}
