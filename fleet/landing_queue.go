package fleet

import "time"

// LandingID names one request to land some work.
type LandingID string

// LandingState is how far a landing has come. It is empty for a session that has had none.
type LandingState string

// The states of a landing.
const (
	LandingQueued   LandingState = "queued"
	LandingChecking LandingState = "checking"
	// LandingMoving has passed its check, and can no longer be cancelled.
	LandingMoving    LandingState = "landing"
	LandingDone      LandingState = "landed"
	LandingRefused   LandingState = "refused"
	LandingCancelled LandingState = "cancelled"
)

// Open reports whether the landing is still in its queue.
func (s LandingState) Open() bool {
	return s == LandingQueued || s == LandingChecking || s == LandingMoving
}

// LandingJob is one request to land a commit. The tags are the stored format.
type LandingJob struct {
	ID      LandingID    `json:"id"`
	Session SessionID    `json:"session"`
	State   LandingState `json:"state"`
	Created time.Time    `json:"created"`
}
