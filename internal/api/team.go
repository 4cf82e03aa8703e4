package api

import "director/fleet"

// TeamSpawnRequest asks for an agent under the caller. It has no folder, arguments or environment: those are the caller's own.
type TeamSpawnRequest struct {
	Name     string          `json:"name,omitempty"`
	Agent    fleet.AgentName `json:"agent,omitempty"`
	Model    fleet.Model     `json:"model,omitempty"`
	Prompt   string          `json:"prompt,omitempty"`
	Worktree bool            `json:"worktree,omitempty"`
	// Task is one of the caller's mission, which the Worker is given.
	Task int `json:"task,omitempty"`
}

// TeamStopRequest ends an agent below the caller.
type TeamStopRequest struct {
	Session string `json:"session"`
	Reason  string `json:"reason,omitempty"`
}
