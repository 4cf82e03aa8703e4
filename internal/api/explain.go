package api

import "director/fleet"

// Explanation is a session, with the evidence behind its state.
type Explanation struct {
	Session
	// Source is the signal that decided the state.
	Source fleet.Source `json:"source"`
	// Signals are all that say anything now, the best first.
	Signals []Signal `json:"signals"`
	// Options are those of the dialog on the screen, in order.
	Options []string `json:"options"`
	// Conversation is the agent's id for what a restart would resume.
	Conversation string `json:"conversation"`
}

// Signal is what one source says. An agent at its prompt is ready, whether or not it has had a turn.
type Signal struct {
	Source    fleet.Source `json:"source"`
	State     fleet.State  `json:"state"`
	BlockedOn fleet.Dialog `json:"blocked_on"`
	Detail    string       `json:"detail"`
	// Rule names the screen rule that read it.
	Rule string `json:"rule"`
}
