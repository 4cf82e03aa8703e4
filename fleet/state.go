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

// Source is the signal that a state was read from.
type Source string

// Status is a state, with what is known about it.
type Status struct {
	State     State  `json:"state"`
	BlockedOn Dialog `json:"blocked_on,omitempty"`
	Detail    string `json:"detail,omitempty"`
	Source    Source `json:"source,omitempty"`
}

// Observe records what a live session was seen doing. Ready stands for "at its prompt", which
// after the first turn is Waiting.
func (f *Fleet) Observe(id SessionID, seen Status, now time.Time) {
	was := f.Sessions[id]
	if seen.State == Ready && was.HadTurn {
		seen.State = Waiting
	}
	if !was.Live() || seen == was.Status {
		return
	}
	s := edit(f.Sessions, id)
	s.Status = seen
	s.HadTurn = s.HadTurn || seen.State == Working || seen.State == Waiting
	if seen.State != was.State {
		s.Since = now
	}
	if seen.State == Working && was.State != Working && was.State != Starting {
		s.endSnooze()
	}
}

// Remember keeps what the next daemon cannot learn from a live session's program.
func (f *Fleet) Remember(id SessionID, reported, conversation string) {
	if was := f.Sessions[id]; was.Live() && (was.Process.Reported != reported || was.Program.Conversation != conversation) {
		s := edit(f.Sessions, id)
		s.Process.Reported, s.Program.Conversation = reported, conversation
	}
}

// RequestStop records that the session's coming end is wanted, and so is no crash.
func (f *Fleet) RequestStop(id SessionID, reason string) {
	if f.Sessions[id].Live() {
		s := edit(f.Sessions, id)
		s.Stopping, s.StopReason = true, reason
	}
}

// Ending is how a process ended.
type Ending struct {
	// Code is nil when nobody could tell the exit status.
	Code   *int
	Detail string
	// Lost means that the terminal went too.
	Lost bool
}

// End records that a session's process is gone.
func (f *Fleet) End(id SessionID, how Ending, now time.Time) {
	if !f.Sessions[id].Live() {
		return
	}
	s := edit(f.Sessions, id)
	switch {
	case s.Stopping:
		s.Status = Status{State: Exited, Detail: "stopped"}
		if s.StopReason != "" {
			s.Detail += ": " + s.StopReason
		}
	case how.Code != nil && *how.Code == 0:
		s.Status = Status{State: Exited}
	default:
		s.Status, s.Lost = Status{State: Crashed, Detail: how.Detail}, how.Lost
	}
	s.ExitCode, s.Since, s.Stopping, s.StopReason = how.Code, now, false, ""
	s.Process.Reported = ""
	s.endSnooze()
}
