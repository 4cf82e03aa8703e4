package daemon

import (
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/runs/worktree"
)

// settingUp is the status of a session whose terminal still runs its worktree's set-up.
var settingUp = fleet.Status{State: fleet.Starting, Detail: "setting up its worktree"}

// dueSetup is the session's worktree if that has yet to be set up, and otherwise nil.
func dueSetup(f *fleet.Fleet, s *fleet.Session) *fleet.Worktree {
	if w := f.Worktrees[s.Worktree]; w != nil && worktree.SetupDue(w) {
		return w
	}
	return nil
}

// heldPrompt is a first prompt that never reached its program, unless that is still queued.
func heldPrompt(f *fleet.Fleet, s *fleet.Session) string {
	if len(f.Queued(s.ID)) > 0 {
		return ""
	} else if w := dueSetup(f, s); w != nil {
		return worktree.HeldPrompt(w)
	}
	return f.OwedBrief(s)
}

// afterSetup is the part of some output that is the program's own. Once the set-up is over, the
// signals start afresh, so that neither its printing nor its silence was a turn.
func (t *tracker) afterSetup(output []byte, now time.Time) []byte {
	if t.setup == nil {
		return output
	}
	s := t.daemon.ledger.Now().Sessions[t.session]
	if s == nil || worktree.SetupDue(t.setup) {
		return nil
	}
	fresh := *s
	fresh.Status = fleet.Status{State: fleet.Starting}
	t.setup, t.signals = nil, agent.Listen(t.signals.Profile, &fresh, t.reader, now)
	return worktree.PastSetup(output)
}
