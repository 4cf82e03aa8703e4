package fleet

import (
	"fmt"
	"slices"
	"time"
)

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

// held reports whether only the person's own prompts go in.
func (s *Session) held() bool { return s.Hold.Holds && s.Live() }

// followHolds pauses the Workers that may spend no more, and releases those that may again.
func (f *Fleet) followHolds(now time.Time) {
	for id, s := range f.Sessions {
		hold := s.Hold
		switch cause, until := f.holdFor(s, now); {
		case cause != "" && hold.Holds && hold.Cause == cause:
			hold.Until = until
		case cause != "":
			hold = Hold{cause, now, until, true}
		case !hold.Holds:
		case hold.Cause == ByBudget || !s.Live():
			hold.Until, hold.Holds = now, false
		case hold.Until.After(now):
			hold.Until = now // It goes on in its turn, as after a reset.
		}
		if hold != s.Hold {
			edit(f.Sessions, id).Hold = hold
		}
		if hold.Holds {
			f.putPersonFirst(s)
		}
	}
}

// holdFor is the whole rule of who may not spend. The cause is empty for one who may.
func (f *Fleet) holdFor(s *Session, now time.Time) (PauseCause, time.Time) {
	spent, reserved := f.Missions[s.Mission].BudgetSpent(), f.reservedUntil(s.Account)
	switch {
	case !spent && !reserved.After(now), !s.Live(), s.Service, !f.isWorker(s):
		return "", time.Time{}
	case spent:
		return ByBudget, time.Time{}
	}
	return ByReserve, reserved
}

// reservedUntil is the last reset of an account's allowances that are past the reserve, or zero.
func (f *Fleet) reservedUntil(id AccountID) (until time.Time) {
	if account := f.Accounts[id]; account != nil && f.Policy.ReservePercent > 0 {
		for _, allowance := range []Allowance{account.FiveHour, account.Weekly} {
			if allowance.UsedPercent >= f.Policy.ReservePercent {
				until = latest(until, allowance.Resets)
			}
		}
	}
	return until
}

// putPersonFirst lets the person's prompts pass those that are held. One that is being typed stays first.
func (f *Fleet) putPersonFirst(s *Session) {
	place := func(p Prompt) int {
		return slices.Index([]bool{p.Begun == s.Process.Launch && p.Begun != "", p.isPersons(), true}, true)
	}
	order := func(a, b Prompt) int { return place(a) - place(b) }
	if queued := f.Queued(s.ID); !slices.IsSortedFunc(queued, order) {
		f.setQueue(s.ID, slices.SortedStableFunc(slices.Values(queued), order))
	}
}

// checkSpending refuses a new session that another has asked for, if its first turn would spend what it may not.
func (f *Fleet) checkSpending(s *Session, caller SessionID, now time.Time) error {
	missions, account := []MissionID{s.Mission}, AccountID(s.Program.Agent)
	// An account is known only from a session's first answer. A Worker starts from its caller's environment.
	if parent := f.Sessions[caller]; parent != nil {
		if missions = append(missions, parent.Mission); parent.Program.ConversationAgent() == s.Program.Agent {
			account = parent.Account
		}
	}
	for _, id := range missions {
		if err := f.CheckBudget(id, caller, "start a session for it"); err != nil {
			return err
		}
	}
	if until := f.reservedUntil(account); caller != "" && until.After(now) && f.isWorker(s) {
		return fmt.Errorf("the rest of %s's allowance is kept from Workers until %s (usage.reserve_percent): use another agent, or do this work yourself",
			s.Program.Agent, until.UTC().Format(time.RFC3339))
	}
	return nil
}
