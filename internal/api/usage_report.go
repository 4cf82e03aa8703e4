package api

import (
	"fmt"
	"slices"
	"time"

	"director/fleet"
)

// Grouping is what the rows of a usage report are.
type Grouping string

// The groupings.
const (
	BySession Grouping = "session"
	ByMission Grouping = "mission"
	ByAgent   Grouping = "agent"
	ByModel   Grouping = "model"
	ByDay     Grouping = "day"
)

// Groupings lists them all.
var Groupings = []Grouping{BySession, ByMission, ByAgent, ByModel, ByDay}

// Check refuses a word that is no grouping.
func (g Grouping) Check() error {
	if !slices.Contains(Groupings, g) {
		return Usage(fmt.Errorf("usage cannot be grouped by %.40q%s: use session, mission, agent, model or day", g, fleet.DidYouMean(g, Groupings)))
	}
	return nil
}

// UsageRequest asks what was spent since a time, or with none, ever.
type UsageRequest struct {
	By    Grouping  `json:"by"`
	Since time.Time `json:"since,omitzero"`
}

// UsageReport is what was spent.
type UsageReport struct {
	By Grouping `json:"by"`
	// Since is earlier than was asked for if only the whole of that day or month is still known.
	Since NullTime `json:"since"`
	// Rows are days in order, and otherwise the dearest first.
	Rows  []UsageRow  `json:"rows"`
	Total Consumption `json:"total"`
	// UnpricedModels are those that make Total lack a price.
	UnpricedModels []fleet.Model `json:"unpriced_models"`
	// Hours are those in which something was spent, in order. In an old month, a day has only its first.
	Hours    []UsageHour `json:"hours"`
	Accounts []Account   `json:"accounts"`
}

// UsageRow is one group. Only a session or a mission has an ID. What belongs to none has no name either.
type UsageRow struct {
	ID    string      `json:"id"`
	Name  string      `json:"name"`
	Usage Consumption `json:"usage"`
}

// UsageHour is what was spent in the hour from At.
type UsageHour struct {
	At    time.Time   `json:"at"`
	Usage Consumption `json:"usage"`
}
