package fleet

import "time"

// MeterID is the id of the session whose usage a meter counts.
type MeterID string

// Meter is how far a session's logs have been counted. It changes together with what was spent, so
// that nothing counts twice. The tags are the stored format.
type Meter struct {
	Launch LaunchID `json:"launch"`
	// Closed means that the launch has ended, and all of it has been counted.
	Closed bool `json:"closed,omitempty"`

	// Agent, Folders and Conversation find the logs, even after the session has left them.
	Agent        AgentName `json:"agent,omitempty"`
	Folders      []string  `json:"folders,omitempty"`
	Conversation string    `json:"conversation,omitempty"`
	// After is when the session entered the conversation. Requests up to then are not its own, or have been counted.
	After time.Time `json:"after"`
	// Latest is the time of the latest request that was counted.
	Latest time.Time `json:"latest,omitzero"`
	// Marks are by the id of a log. Those of sub-agents that have been quiet since Quiet are dropped.
	Marks map[string]MeterMark `json:"marks,omitempty"`
	Quiet time.Time            `json:"quiet,omitzero"`

	// Paid is what has been charged against the agent's own sum of the costs, which was last seen at Settled.
	Paid    Dollars   `json:"paid,omitempty"`
	Settled time.Time `json:"settled,omitzero"`
}

// MeterMark is how far one log has been counted. The tags are the stored format.
type MeterMark struct {
	Path     string `json:"path"`
	Position int64  `json:"position"`
	// Recent are the last few requests, which an agent may log again. Those up to After are too old for that list.
	Recent []MeteredRequest `json:"recent,omitempty"`
	After  time.Time        `json:"after,omitzero"`
}

// MeteredRequest is what has been counted of one request to a model. The tags are the stored format.
type MeteredRequest struct {
	Key string    `json:"key"`
	At  time.Time `json:"at"`
	Tokens
	Cost Dollars `json:"cost,omitempty"`
}
