package api

import "encoding/json"

// DaemonStatus describes the daemon.
type DaemonStatus struct {
	Running  bool   `json:"running"`
	PID      int    `json:"pid"`
	TmuxPID  int    `json:"tmux_pid"`
	Version  string `json:"version"`
	Build    string `json:"build"`
	Sessions int    `json:"sessions"`
	Socket   string `json:"socket"`
	Log      string `json:"log"`
}

// MarshalJSON writes null for a process that does not run. A script would pass 0 to kill, and so end itself.
func (s DaemonStatus) MarshalJSON() ([]byte, error) {
	type fields DaemonStatus
	return json.Marshal(struct {
		PID     *int `json:"pid"`
		TmuxPID *int `json:"tmux_pid"`
		fields
	}{unlessZero(s.PID), unlessZero(s.TmuxPID), fields(s)})
}

func unlessZero(n int) *int {
	if n == 0 {
		return nil
	}
	return &n
}
