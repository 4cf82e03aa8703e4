package fleet

import "time"

// State is what a session's process is doing.
type State string

// The states.
const (
	Starting State = "starting"
	Ready    State = "ready"
	Working  State = "working"
	Waiting  State = "waiting"
	Blocked  State = "blocked"
	Exited   State = "exited"
	Crashed  State = "crashed"
)

// Ended reports whether the process is gone.
func (s State) Ended() bool { return s == Exited || s == Crashed }

// NeedsInput reports whether the session will do nothing more until it is answered.
func (s State) NeedsInput() bool { return s == Waiting || s == Blocked }

// Dialog is what a blocked session is blocked on.
type Dialog string

// The dialogs.
const (
	Permission Dialog = "permission"
	Question   Dialog = "question"
	Auth       Dialog = "auth"
)

// Trouble is what has ended a turn, or keeps it from going on. Detail then says more.
type Trouble string

// The troubles.
const (
	TroubleAPIError   Trouble = "api-error"
	TroubleUsageLimit Trouble = "usage-limit"
	TroubleStalled    Trouble = "stalled"
)

// Source is the signal that a state was read from.
type Source string

// Status is a state, with what is known about it.
type Status struct {
	State     State  `json:"state"`
	BlockedOn Dialog `json:"blocked_on,omitempty"`
	Detail    string `json:"detail,omitempty"`
	Source    Source `json:"source,omitempty"`
	// Answer is the whole of what a turn ended with, of which Detail is the gist. An error is no answer.
	Answer  string  `json:"answer,omitempty"`
	Trouble Trouble `json:"trouble,omitempty"`
	// LimitResets is when a usage limit ends, if the agent says. It is in UTC, so that == holds.
	LimitResets time.Time `json:"limit_resets,omitzero"`
	// Background counts the jobs that outlive the turn.
	Background int `json:"background,omitempty"`
	// UnknownScreen is a wait at what may be a menu. It needs somebody, but is no sign of a turn.
	UnknownScreen bool `json:"unknown_screen,omitempty"`
}
