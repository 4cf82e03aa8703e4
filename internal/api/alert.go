package api

import "director/fleet"

// Alerts tells a dashboard of the sessions that turn red. While no client follows it, the daemon
// tells the desktop. Its first item is empty.
const Alerts Stream[AlertRequest, Alert] = "/v1/fleet/alerts"

// Decline hands an alert back from a dashboard that nobody can see. Once all have, the desktop is told.
const Decline Route[Alert, None] = "/v1/fleet/alerts/decline"

// AlertID tells one alert from the next.
type AlertID string

// AlertRequest asks for the alerts of this machine and of its hosts.
type AlertRequest struct {
	// Bystander is another machine's daemon. It hears of this machine's sessions only, and the
	// desktop here is told as if it were not listening.
	Bystander bool `json:"bystander,omitempty"`
}

// Alert is the sessions that turned red together.
type Alert struct {
	ID       AlertID   `json:"id"`
	Sessions []Session `json:"sessions"`
	// Viewed is those of them that are open in a terminal which has the focus, or does not say.
	Viewed []fleet.SessionID `json:"viewed"`
}
