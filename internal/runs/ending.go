package runs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/text"
	"director/internal/usage"
)

// End stops sessions, removes them, or does both. One that fails holds up no other.
// It goes on whatever becomes of its caller, who may be one of them.
func (r *Runs) End(ctx context.Context, caller fleet.SessionID, req api.EndRequest) ([]api.Ended, error) {
	if len(req.Sessions) == 0 || !req.Stop && !req.Remove {
		return nil, api.Usage(errors.New("name a session to stop or remove"))
	}
	ctx = context.WithoutCancel(ctx)
	state, group, err := r.beginEnding(caller, req)
	if err != nil {
		return nil, err
	}
	failures := map[fleet.SessionID]error{}
	if req.Stop {
		failures = r.stopMarked(ctx, state.Fleet, group)
	}
	if req.Remove {
		r.readyForRemoval(group)
	}
	stopped, removals := r.ledger.Now(), map[fleet.SessionID]api.Removal{}
	var reviewers []string
	for _, s := range inRemovalOrder(state.Fleet, group) {
		removals[s.ID] = api.NewRemoval()
		if !req.Remove || failures[s.ID] != nil {
			continue
		}
		removal, err := r.removeIfThere(s.ID, api.RemoveRequest{Force: req.Force, KeepWorktree: req.KeepWorktree})
		if failures[s.ID] = err; err != nil {
			continue
		}
		removals[s.ID] = removal
		for _, reviewer := range stopped.SpentReviewers(s.ID) {
			if req.WithReviewers && !slices.ContainsFunc(group, hasID(reviewer.ID)) {
				reviewers = append(reviewers, string(reviewer.ID))
			}
		}
	}
	var all []api.Ended
	for _, s := range group {
		last := stopped
		if last.Sessions[s.ID] == nil {
			last = state // Another command has removed it.
		}
		ended := api.Ended{RemovedSession: api.RemovedSession{Session: last.SessionView(s.ID), Removal: removals[s.ID]}}
		if err := failures[s.ID]; err != nil {
			ended.Error = text.Line(err.Error())
		}
		all = append(all, ended)
	}
	for _, id := range reviewers {
		// The only refusal is of a Reviewer that has been removed meanwhile.
		ended, _ := r.End(ctx, caller, api.EndRequest{Sessions: []string{id}, Stop: true, Remove: true})
		all = append(all, ended...)
	}
	return all, nil
}

func hasID(id fleet.SessionID) func(*fleet.Session) bool {
	return func(s *fleet.Session) bool { return s.ID == id }
}

// beginEnding finds the sessions, and marks those that are to stop. That is one change, after which
// none of them can get another Worker, or be restarted.
func (r *Runs) beginEnding(caller fleet.SessionID, req api.EndRequest) (state *ledger.State, group []*fleet.Session, err error) {
	begin := func(f *fleet.Fleet) (err error) {
		if group, err = findGroup(f, caller, req); err == nil && req.Stop {
			f.RequestGroupStop(group, caller, req.Reason)
		}
		return err
	}
	if req.Heir == "" {
		// A record, since a full disk must not keep a session running.
		state = r.ledger.Record(func(f *fleet.Fleet) { err = begin(f) })
		return state, group, err
	}
	state, err = r.ledger.Change(func(f *fleet.Fleet) error {
		heir, err := f.FindSessionOrNone(req.Heir, caller)
		if err == nil {
			err = begin(f)
		}
		for _, s := range group {
			if err == nil {
				err = f.HandOver(s.ID, heir, time.Now())
			}
		}
		return err
	})
	return state, group, err
}

// findGroup is the sessions of a request, each once.
func findGroup(f *fleet.Fleet, caller fleet.SessionID, req api.EndRequest) (group []*fleet.Session, err error) {
	for _, ref := range req.Sessions {
		s, err := f.FindSession(ref, caller)
		if err != nil {
			return nil, err
		}
		members := []*fleet.Session{s}
		if req.Team && req.Heir == "" {
			members = append(members, f.Team(s.ID)...)
		}
		for _, member := range members {
			if !slices.ContainsFunc(group, hasID(member.ID)) {
				group = append(group, member)
			}
		}
	}
	return group, nil
}

// stopMarked ends those of the sessions that are marked as stopping, each before its Supervisor.
func (r *Runs) stopMarked(ctx context.Context, f *fleet.Fleet, group []*fleet.Session) map[fleet.SessionID]error {
	failures := map[fleet.SessionID]error{}
	for _, rank := range slices.Backward(f.Ranks(group)) {
		var ending sync.WaitGroup
		errs := make([]error, len(rank))
		for i, member := range rank {
			if s := f.Sessions[member.ID]; s.Stopping {
				ending.Go(func() { errs[i] = r.terminals.Stop(ctx, s, s.StoppedBy, s.StopReason) })
			}
		}
		ending.Wait()
		for i, s := range rank {
			failures[s.ID] = errs[i]
		}
	}
	return failures
}

// readyForRemoval counts what sessions have spent, as a removed one has no meter. It also removes
// the copies of their reviews, which a chore would do beside the survey.
func (r *Runs) readyForRemoval(group []*fleet.Session) {
	state, ids := r.ledger.Now(), make([]fleet.SessionID, len(group))
	for i, s := range group {
		ids[i] = s.ID
		if w := state.Worktrees[s.Worktree]; w != nil && state.Leftover(w) {
			r.removeReviewCopy(w)
		}
	}
	r.terminals.Meters.CatchUp(usage.Timeout, ids...)
}

// inRemovalOrder puts each session before the one whose branch is its base. A base would otherwise stay.
func inRemovalOrder(f *fleet.Fleet, group []*fleet.Session) []*fleet.Session {
	depths := map[fleet.SessionID]int{}
	for _, s := range group {
		depths[s.ID] = len(basesOf(f, f.Worktrees[s.Worktree]))
	}
	return slices.SortedStableFunc(slices.Values(group), func(a, b *fleet.Session) int { return depths[b.ID] - depths[a.ID] })
}

// removeIfThere is RemoveSession for one that another command may remove first.
func (r *Runs) removeIfThere(id fleet.SessionID, req api.RemoveRequest) (api.Removal, error) {
	if s := r.ledger.Now().Sessions[id]; s != nil {
		if removal, err := r.RemoveSession(s, req); err == nil || r.ledger.Now().Sessions[id] != nil {
			return removal, err
		}
	}
	return api.NewRemoval(), nil
}
