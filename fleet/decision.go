package fleet

import "time"

// Decision is something that a mission has settled. The tags are the stored format.
type Decision struct {
	At time.Time `json:"at"`
	// Session is empty for the person. Name outlasts it.
	Session SessionID `json:"session,omitempty"`
	Name    string    `json:"name,omitempty"`
	Text    string    `json:"text"`
}
