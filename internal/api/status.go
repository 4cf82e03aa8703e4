package api

import "encoding/json"

// PID is a process id. For a process that does not run it is null in JSON: a script would pass 0 to
// kill, and so end itself.
type PID int

// MarshalJSON writes 0 as null.
func (p PID) MarshalJSON() ([]byte, error) {
	if p == 0 {
		return []byte("null"), nil
	}
	return json.Marshal(int(p))
}

// DaemonStatus describes the daemon.
type DaemonStatus struct {
	PID PID `json:"pid"`
	// TmuxPID is the server that runs the keeper. Each session has one of its own.
	TmuxPID  PID    `json:"tmux_pid"`
	Running  bool   `json:"running"`
	Version  string `json:"version"`
	Build    string `json:"build"`
	Sessions int    `json:"sessions"`
	Socket   string `json:"socket"`
	Log      string `json:"log"`
}
