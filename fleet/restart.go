package fleet

import (
	"fmt"
	"slices"
	"time"
)

// Restart gives a session a new process in place of the given launch's, and leaves its id, edges,
// declaration, mission, mail and queued prompts. A live session stays live throughout, so that its
// team never notices.
func (f *Fleet) Restart(id SessionID, old LaunchID, process Process, now time.Time) error {
	switch was := f.Sessions[id]; {
	case was == nil:
		return fmt.Errorf("session %s has been removed", id)
	case was.Process.Launch != old || was.Stopping:
		return fmt.Errorf("session %s is being stopped or restarted by another command: look at it again", was)
	case was.InSuccession():
		return fmt.Errorf("session %s is in a succession: wait for that, or stop it", was)
	case !was.Live():
		if err := f.checkRoom(); err != nil {
			return err
		}
		text := was.noticeText() + "\nIt has since been restarted."
		if was.CutOff {
			text += " Its turn was cut off."
		}
		f.amend(was, &text)
	}
	was := f.Sessions[id]
	s := edit(f.Sessions, id)
	s.Process, s.Status, s.Since, s.ExitCode, s.Lost = process, Status{State: Starting}, now, nil, false
	s.Turn, s.Successor = was.outlastingProcess(), ""
	s.Untold = s.Untold || s.Supervisor != "" && !s.Service && (was.InTurn || !was.TurnDue.IsZero() || was.State == Blocked)
	if !was.Lost {
		s.endSnooze()
	}
	if s.CutOff {
		f.wakeAgain(id)
	}
	return nil
}

// Restorable is the sessions that were lost with their machine or their tmux server.
func (f *Fleet) Restorable() []*Session {
	return slices.DeleteFunc(f.Roster(), func(s *Session) bool { return !s.Lost || f.Spent(s) })
}

// Ranks sorts sessions by how many Supervisors are above them. Started rank by rank, or stopped
// in reverse, none of them is ever without its Supervisor.
func (f *Fleet) Ranks(sessions []*Session) [][]*Session {
	var ranks [][]*Session
	for _, s := range sessions {
		rank := f.levelOf(s)
		for len(ranks) <= rank {
			ranks = append(ranks, nil)
		}
		ranks[rank] = append(ranks[rank], s)
	}
	return ranks
}
