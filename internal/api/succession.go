package api

import "director/fleet"

// SuccessionRequest replaces a session with a fresh conversation. Agent and Model may be left out.
type SuccessionRequest struct {
	Session string          `json:"session"`
	Agent   fleet.AgentName `json:"agent,omitempty"`
	Model   fleet.Model     `json:"model,omitempty"`
	Size    Size            `json:"size,omitzero"`
	Env     []string        `json:"env"`
}

// CallersEnv implements WithEnv.
func (r *SuccessionRequest) CallersEnv() *[]string { return &r.Env }
