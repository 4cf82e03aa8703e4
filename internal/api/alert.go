package api

import "director/fleet"

// Alerts tells a dashboard of the sessions that turn red. While no client follows it, the daemon
// tells the desktop. Its first item is empty.
const Alerts Stream[None, Alert] = "/v1/fleet/alerts"

// Alert is the sessions that turned red together.
type Alert struct {
	Sessions []Session `json:"sessions"`
	// Viewed is those of them that are open in a terminal which has the focus, or does not say.
	Viewed []fleet.SessionID `json:"viewed"`
}
