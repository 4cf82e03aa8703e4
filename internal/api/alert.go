package api

import "director/fleet"

// AlertID tells one alert from the next.
type AlertID string

// AlertRequest asks for the alerts of this machine and of its hosts.
type AlertRequest struct {
	// Bystander is another machine's daemon. It hears of this machine's sessions only, and the
	// desktop here is told as if it were not listening.
	Bystander bool `json:"bystander,omitempty"`
}

// Alert is the rows that came to want the person together, or that a limit has paused.
type Alert struct {
	ID       AlertID   `json:"id"`
	Sessions []Session `json:"sessions"`
	// Causes are the sessions that the news is about: a row itself, or a Worker that it stands for.
	// An older host sends none, and means the rows.
	Causes []Session `json:"causes"`
	// Viewed is the rows whose causes are open in a terminal which has the focus, or does not say.
	Viewed []fleet.SessionID `json:"viewed"`
	// Spent is set in the alert of a mission that has spent its budget. Sessions are then those that it holds.
	Spent *Mission `json:"spent,omitempty"`
}

// IsEmpty reports whether the alert has nothing to tell.
func (a Alert) IsEmpty() bool { return len(a.Sessions) == 0 && a.Spent == nil }
