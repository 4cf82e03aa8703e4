package api

import "director/fleet"

// UpdateRequest brings a session's base into its branch.
type UpdateRequest struct {
	Session string   `json:"session"`
	Env     []string `json:"env"`
}

// CallersEnv implements WithEnv.
func (r *UpdateRequest) CallersEnv() *[]string { return &r.Env }

// UpdateOutcome is what became of an update.
type UpdateOutcome string

// The outcomes.
const (
	UpToDate UpdateOutcome = "up-to-date"
	Updated  UpdateOutcome = "updated"
	// UpdateConflicts goes to the agent as a prompt, if there is one.
	UpdateConflicts UpdateOutcome = "conflict"
	// UpdateWaits is made when the session's turn ends.
	UpdateWaits UpdateOutcome = "waiting"
)

// BaseUpdate is the answer to an UpdateRequest.
type BaseUpdate struct {
	Session   fleet.SessionID `json:"session"`
	Outcome   UpdateOutcome   `json:"outcome"`
	Branch    string          `json:"branch"`
	Base      string          `json:"base"`
	Conflicts []string        `json:"conflicts"`
	// Uncommitted means that the Conflicts are with work that is not committed, so that nothing was tried.
	Uncommitted bool `json:"uncommitted"`
	// Prompted means that the Conflicts have gone to an agent. Otherwise nothing was changed.
	Prompted bool `json:"prompted"`
	// StaleSubmodules could not follow, as the commits that they need are not on this machine.
	StaleSubmodules []string `json:"stale_submodules"`
}
