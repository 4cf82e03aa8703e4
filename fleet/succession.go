package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Succession is a session's part in one that is under way. The tags are the stored format.
//
// The old session keeps its whole place until Succeed, so calling a succession off loses nothing.
type Succession struct {
	// Leaving holds its prompts, wakes and mail for its successor.
	Leaving bool `json:"leaving,omitempty"`
	// Own means that it asked itself, and so ends its turn in the middle of its work.
	Own bool `json:"own,omitempty"`
	// Of is the session whose place it will take, once it has shown that it works.
	Of SessionID `json:"of,omitempty"`
}

// onTrial reports whether the session is a successor that has no place yet.
func (s *Session) onTrial() bool { return s.Succession.Of != "" }

// InSuccession reports whether the session is about to hand its place over, or to take another's.
func (s *Session) InSuccession() bool { return s.Succession != Succession{} }

// checkNotSucceeded refuses a session that has no place any more.
func (f *Fleet) checkNotSucceeded(s *Session) error {
	if next := f.current(s); next != s {
		return fmt.Errorf("session %s has been succeeded by %s: name that one", s, next)
	} else if s.Successor != "" {
		return fmt.Errorf("session %s has been succeeded, and has no place any more: restart it first", s)
	}
	return nil
}

// current is the session that has a session's place now.
func (f *Fleet) current(s *Session) *Session {
	for f.Sessions[s.Successor] != nil {
		s = f.Sessions[s.Successor]
	}
	return s
}

// BeginSuccession holds what would start a turn in a session, until Succeed or CallOffSuccession.
// The caller is empty for the person, and the agent is the successor's.
func (f *Fleet) BeginSuccession(id, caller SessionID, agent AgentName, now time.Time) error {
	was := f.Sessions[id]
	planned := *was
	planned.Program.Agent = agent
	switch err := cmp.Or(f.checkNotSucceeded(was), f.checkSpending(&planned, caller, now)); {
	case err != nil:
		return err
	case was.InSuccession():
		return fmt.Errorf("session %s is in a succession already: wait for that", was)
	case was.Stopping:
		return fmt.Errorf("session %s is being stopped: wait for that", was)
	case was.Service:
		return fmt.Errorf("session %s is a service, and has no work for a successor: restart it instead", was)
	case f.Spent(was):
		return fmt.Errorf("the review of session %s is over, so it has no work for a successor", was)
	}
	s := edit(f.Sessions, id)
	s.Succession = Succession{Leaving: true, Own: caller == id}
	s.HasReported = s.HasReported || s.Succession.Own && s.InTurn // This turn's end is no news.
	return nil
}

// CallOffSuccession lets a session go on as it was. One that asked itself is told why, as it waits for no answer.
func (f *Fleet) CallOffSuccession(id SessionID, cause string, now time.Time) {
	was := f.Sessions[id]
	if was == nil || !was.Succession.Leaving {
		return
	}
	f.WithdrawNoteRequest(id)
	s := edit(f.Sessions, id)
	s.Succession = Succession{}
	if was.Succession.Own {
		f.post(id, "", NoticeSuccession, "You have no successor, as "+cause+". Go on with your work yourself.", now)
	}
	if s.Aside == asideBegun && s.State == Blocked {
		f.notify(s, now)
	}
}

// putOnTrial makes a new session the would-be successor of another. It is on that one's mission, which pays for it.
func (f *Fleet) putOnTrial(s *Session, of SessionID) error {
	old := f.Sessions[of]
	if old == nil || !old.Succession.Leaving {
		return ErrCalledOff
	}
	s.Name, s.Mission, s.Succession.Of, s.Aside = f.markedName(old, "next"), old.Mission, of, asideBegun
	if old.Live() {
		return nil // The fleet does not grow.
	}
	return f.checkRoom()
}

// ErrCalledOff is why a succession cannot go on once its session is no longer leaving.
var ErrCalledOff = errors.New("it has been stopped or removed meanwhile")

func (f *Fleet) markedName(s *Session, mark string) string {
	name := []rune(s.Title())
	return f.unusedName(string(name[:min(len(name), MaxNameChars-20)]) + " (" + mark + ")")
}

// AfterSuccession is the fleet as it will be once a successor has its place. For any other session it is f.
func (f *Fleet) AfterSuccession(id SessionID, now time.Time) *Fleet {
	if !f.Sessions[id].onTrial() {
		return f
	}
	after := f.Clone()
	_ = after.Succeed(id, now) // A refusal changes nothing.
	return after
}

// unfinished reports whether a session leaves in the middle of its work.
func (f *Fleet) unfinished(s *Session) bool {
	inTurn := s.InTurn || !s.TurnDue.IsZero() || s.State == Blocked || s.Trouble != "" || s.limited()
	return s.IsAgent() && s.Aside == "" && inTurn || s.Succession.Own || s.CutOff ||
		slices.ContainsFunc(f.Queued(s.ID), func(p Prompt) bool { return p.Continues })
}

// goesOnInSuccession is goesOn for a session that is leaving. Its note is no result, so those above see no change.
func (f *Fleet) goesOnInSuccession(s *Session) bool {
	if s.Aside == "" && (s.State == Blocked || s.Trouble != "" && !s.limited()) {
		return false
	}
	pending := f.Inbox(s.ID).wakes() || slices.ContainsFunc(f.Queued(s.ID), func(p Prompt) bool { return !p.ForNote })
	return s.State == Starting || f.unfinished(s) || pending && !s.held() || s.Seat == Author && f.hushed(s)
}

// quietInSuccession reports whether a session's state is only the succession's doing, and so calls nobody.
// A dialog that comes before a successor's first turn, as for trust, is the person's to answer.
func (s *Session) quietInSuccession() bool {
	switch {
	case s.Successor != "":
		return true
	case s.onTrial():
		return s.State != Blocked || s.InTurn || s.BlockedOn == Auth || s.Trouble != ""
	}
	return s.Succession.Leaving && s.Live() && (s.State != Blocked || s.Aside == asideBegun)
}
