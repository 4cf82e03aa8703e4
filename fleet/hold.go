package fleet

import "time"

// PauseCause is why a session is paused. It is empty for one that is not.
type PauseCause string

// The causes of a pause.
const (
	ByLimit   PauseCause = "usage-limit"
	ByBudget  PauseCause = "budget"
	ByReserve PauseCause = "reserve"
)

// Hold is the latest pause that Director has put on a Worker. The tags are the stored format.
type Hold struct {
	Cause PauseCause `json:"cause"`
	From  time.Time  `json:"from"`
	// Until is zero while a budget holds it.
	Until time.Time `json:"until,omitzero"`
	Holds bool      `json:"holds,omitempty"`
}
