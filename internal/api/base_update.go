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
	// UpdateConflicts has gone to the agent as a prompt.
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
}
