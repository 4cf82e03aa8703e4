package api

import (
	"time"

	"director/fleet"
)

// Mission is a mission as every client sees it.
type Mission struct {
	ID        fleet.MissionID    `json:"id"`
	Name      string             `json:"name"`
	Why       string             `json:"why"`
	State     fleet.MissionState `json:"state"`
	Sessions  []fleet.SessionID  `json:"sessions"`
	Tasks     []Task             `json:"tasks"`
	Decisions []Decision         `json:"decisions"`
	// Usage is all that sessions spent while they were on it.
	Usage       Consumption         `json:"usage"`
	BudgetUSD   Null[fleet.Dollars] `json:"budget_usd"`
	BudgetSpent bool                `json:"budget_spent"`
	// Timeline comes only with ShowMission.
	Timeline []Entry `json:"timeline,omitempty"`
}

// Entry is one line of a mission's timeline. The person has no session.
type Entry struct {
	At      time.Time       `json:"at"`
	Session fleet.SessionID `json:"session"`
	Name    string          `json:"name"`
	Deed    fleet.Deed      `json:"kind"`
	Text    string          `json:"text"`
}

// Task is one piece of a mission.
type Task struct {
	Number   int             `json:"number"`
	Title    string          `json:"title"`
	State    fleet.TaskState `json:"state"`
	Assignee fleet.SessionID `json:"assignee"`
	// NeedsAssignee marks an unfinished task whose assignee has ended.
	NeedsAssignee bool `json:"needs_assignee"`
	// After is the tasks that come before it, and WaitsFor those of them that still hold it up.
	After    []int `json:"after"`
	WaitsFor []int `json:"waits_for"`
}

// MissionRef names a mission in any way that a person can.
type MissionRef struct {
	Mission string `json:"mission"`
}

// MissionRequest asks for a new mission.
type MissionRequest struct {
	Name string `json:"name"`
	Why  string `json:"why,omitempty"`
}

// MissionChange alters the fields that are set, all of them or none.
type MissionChange struct {
	Mission string             `json:"mission"`
	Name    *string            `json:"name,omitempty"`
	Why     *string            `json:"why,omitempty"`
	State   fleet.MissionState `json:"state,omitempty"`
}

// TaskRequest asks for a new task. Assignee is a session reference, or empty.
type TaskRequest struct {
	Mission  string `json:"mission"`
	Title    string `json:"title"`
	Assignee string `json:"assignee,omitempty"`
	After    []int  `json:"after,omitempty"`
}

// TaskChange alters the fields that are set, or removes the task.
type TaskChange struct {
	Mission string          `json:"mission"`
	Number  int             `json:"number"`
	State   fleet.TaskState `json:"state,omitempty"`
	// Assignee is a session reference or "none".
	Assignee string `json:"assignee,omitempty"`
	// After replaces the tasks that come before it. It may be empty.
	After  *[]int `json:"after,omitempty"`
	Remove bool   `json:"remove,omitempty"`
}

// TaskEdit changes how a task is listed, and tells nobody.
type TaskEdit struct {
	Mission string  `json:"mission"`
	Number  int     `json:"number"`
	Title   *string `json:"title,omitempty"`
	// Shift moves it down the list by so many places, or up if it is negative, and at most to the end.
	Shift int `json:"shift,omitempty"`
}

// Decision is something that a mission has settled. The person has no session.
type Decision struct {
	At      time.Time       `json:"at"`
	Session fleet.SessionID `json:"session"`
	Name    string          `json:"name"`
	Text    string          `json:"text"`
}

// DecisionRequest records a decision.
type DecisionRequest struct {
	Mission string `json:"mission"`
	Text    string `json:"text"`
}

// BudgetRequest sets a mission's budget to a positive decimal number of dollars, or to "none".
type BudgetRequest struct {
	Mission string `json:"mission"`
	Budget  string `json:"budget"`
}
