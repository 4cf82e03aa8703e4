package forge

import (
	"fmt"
	"slices"
	"time"

	"director/fleet"
)

const (
	maxBatch = 25
	// queryGap lets the pushes of several sessions share a query.
	queryGap                     = 3 * time.Second
	firstBackOff, longestBackOff = 30 * time.Second, 30 * time.Minute
	// reservePercent of the rate limit is left to the user and their agents, who share it.
	reservePercent = 40
)

// schedule decides when to ask about what. It does no I/O.
type schedule struct {
	asked map[fleet.WorktreeID]question
	rests map[account]rest
}

// question is the last time that a branch was asked about, and its commit then.
type question struct {
	at     time.Time
	commit fleet.Commit
}

// rest is how long an account is left alone.
type rest struct {
	until   time.Time
	backOff time.Duration
	// reason is set if that is long enough to tell the person.
	reason error
}

// branch is a followed one.
type branch struct {
	*fleet.Worktree
	account account
}

func newSchedule() schedule {
	return schedule{map[fleet.WorktreeID]question{}, map[account]rest{}}
}

// due is when a branch should be asked about, if it waits a given share of its interval.
func (s schedule) due(b branch, share float64) time.Time {
	last, rested := s.asked[b.ID], s.rests[b.account].until
	own := last.at.Add(time.Duration(share * float64(b.Push.Interval(last.at))))
	if last.commit != b.Push.Commit || own.Before(rested) {
		return rested
	}
	return own
}

// next is the batch to ask about now, or else when there will be one. There must be a branch.
func (s schedule) next(branches []branch, now time.Time) (batch []*fleet.Worktree, at time.Time) {
	slices.SortFunc(branches, func(a, b branch) int {
		if order := s.due(a, 1).Compare(s.due(b, 1)); order != 0 {
			return order
		}
		return s.asked[a.ID].at.Compare(s.asked[b.ID].at)
	})
	first := branches[0]
	if at = s.due(first, 1); at.After(now) {
		return nil, at
	}
	// Those that are half way there come along, and so fall into step.
	for _, b := range branches {
		if b.account == first.account && len(batch) < maxBatch && !s.due(b, 0.5).After(now) {
			batch = append(batch, b.Worktree)
		}
	}
	return batch, now
}

// note takes in how a query went.
func (s schedule) note(a account, batch []*fleet.Worktree, left allowance, err error, now time.Time) {
	for _, w := range batch {
		s.asked[w.ID] = question{now, w.Push.Commit}
	}
	switch {
	case err != nil:
		backOff := min(max(2*s.rests[a].backOff, firstBackOff), longestBackOff)
		s.rests[a] = rest{now.Add(backOff), backOff, err}
	case left.Limit > 0 && left.Remaining*100 <= left.Limit*reservePercent:
		// The two clocks may differ, and the limit is an hour's.
		until := now.Add(min(max(left.ResetAt.Sub(now), time.Minute), time.Hour))
		s.rests[a] = rest{until: until, reason: fmt.Errorf("not asking until %s, to leave you the rest of GitHub's rate limit", until.Format("15:04"))}
	default:
		s.rests[a] = rest{until: now.Add(queryGap)}
	}
}
