package api

import "director/fleet"

// ReviewRequest puts a session's work before a Reviewer. All but Session may be left out.
type ReviewRequest struct {
	Session       string          `json:"session"`
	Reviewer      fleet.AgentName `json:"reviewer,omitempty"`
	ReviewerModel fleet.Model     `json:"reviewer_model,omitempty"`
	Rounds        int             `json:"rounds,omitempty"`
	Env           []string        `json:"env"`
}

// CallersEnv implements WithEnv.
func (r *ReviewRequest) CallersEnv() *[]string { return &r.Env }
