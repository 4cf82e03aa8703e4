package api

import "director/fleet"

// FinishRequest asks what finishing a mission would do, or with Yes does it.
type FinishRequest struct {
	Mission string `json:"mission"`
	Yes     bool   `json:"yes,omitempty"`
}

// Finish is what finishing a mission does.
type Finish struct {
	Mission fleet.MissionID `json:"mission"`
	Name    string          `json:"name"`
	// Done is false for a mere list.
	Done      bool         `json:"done"`
	Steps     []FinishStep `json:"steps"`
	OpenTasks int          `json:"open_tasks"`
}

// FinishStep is what becomes of one session.
type FinishStep struct {
	Session fleet.SessionID `json:"session"`
	Name    string          `json:"name"`
	Number  int             `json:"number"`
	Branch  string          `json:"branch"`
	Stop    bool            `json:"stop"`
	Remove  bool            `json:"remove"`
	// CancelsRun means that its reviewed run is given up.
	CancelsRun bool `json:"cancels_run"`
	// Reason says why it is kept.
	Reason string `json:"reason"`
}
