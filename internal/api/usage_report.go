package api

import "time"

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

// UsageRequest asks what was spent since a time, or with none, ever.
type UsageRequest struct {
	By    Grouping  `json:"by"`
	Since time.Time `json:"since,omitzero"`
}

// UsageReport is what was spent.
type UsageReport struct {
	By    Grouping `json:"by"`
	Since NullTime `json:"since"`
	// Rows are days in order, and otherwise the dearest first.
	Rows  []UsageRow  `json:"rows"`
	Total Consumption `json:"total"`
	// Hours are those in which something was spent, in order.
	Hours    []UsageHour `json:"hours"`
	Accounts []Account   `json:"accounts"`
}

// UsageRow is one group. Only a session or a mission has an ID.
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
