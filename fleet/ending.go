package fleet

import "time"

// Stop is a wish that a session end. The tags are the stored format.
type Stop struct {
	Stopping   bool      `json:"stopping,omitempty"`
	StopReason string    `json:"stop_reason,omitempty"`
	StoppedBy  SessionID `json:"stopped_by,omitempty"`
}

// RequestStop records that the session's coming end is wanted, by a session or by the person, and
// so is no crash. A session that was lost is no longer offered for restoring.
func (f *Fleet) RequestStop(id, by SessionID, reason string) {
	if s := f.Sessions[id]; s.Live() {
		stopping := edit(f.Sessions, id)
		stopping.Stop, stopping.Succession = Stop{true, reason, by}, Succession{Of: s.Succession.Of}
	} else if s.Lost {
		edit(f.Sessions, id).Lost = false
	}
}

// RequestGroupStop is RequestStop for sessions that end together. Whichever of them ends first, no other turns red.
func (f *Fleet) RequestGroupStop(group []*Session, by SessionID, reason string) {
	for _, s := range group {
		f.RequestStop(s.ID, by, reason)
		_ = f.Snooze(s.ID, time.Time{}) // One that has ended needs no snooze.
	}
}

// Ending is how a process ended.
type Ending struct {
	// Code is nil when nobody could tell the exit status.
	Code   *int
	Detail string
	// LastWords is the end of its screen, if that could be read.
	LastWords string
	// Lost means that the terminal went too.
	Lost bool
}

// End records that a session's process is gone, and tells its Supervisor.
func (f *Fleet) End(id SessionID, how Ending, now time.Time) {
	was := f.Sessions[id]
	if !was.Live() {
		return
	}
	s := edit(f.Sessions, id)
	switch {
	case s.Stopping && s.StopReason != "":
		s.Status = Status{State: Exited, Detail: "stopped: " + s.StopReason}
	case s.Stopping:
		s.Status = Status{State: Exited, Detail: "stopped"}
	case s.onTrial(): // Whoever asked for it is told.
		s.Status = Status{State: Exited, Detail: how.Detail}
	case how.Code != nil && *how.Code == 0:
		s.Status = Status{State: Exited}
	default:
		s.Status, s.Lost = Status{State: Crashed, Detail: how.Detail}, how.Lost
	}
	s.ExitCode, s.Since, s.Stop, s.Process.Reported = how.Code, now, Stop{}, ""
	s.Turn = was.outlastingProcess()
	s.LastWords = how.LastWords
	if !s.Lost {
		s.endSnooze()
	}
	if s.State == Exited {
		s.CutOff, s.Raise = s.CutOff || was.limited(), Raise{}
		s.Pause.lift(now)
	}

	fresh := f.Inbox(s.Supervisor).Fresh
	f.notify(s, now)
	if was.StoppedBy != "" && was.StoppedBy == s.Supervisor {
		f.editInbox(s.Supervisor).Fresh = fresh // Its own doing is not worth waking it for.
	}
}
