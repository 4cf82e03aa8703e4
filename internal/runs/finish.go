package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/internal/usage"
)

// Finish says what finishing a mission would do, or does it. The list is made from a copy of the fleet
// that has had the same change as the deed makes.
func (r *Runs) Finish(ctx context.Context, caller fleet.SessionID, id fleet.MissionID, yes bool) (api.Finish, error) {
	before := r.ledger.Now().Fleet
	after := before.Clone()
	if err := after.Finish(id, caller, time.Now()); err != nil {
		return api.Finish{}, err
	} else if !yes {
		return planFinish(ctx, before, after, id, caller), nil
	}
	state, err := r.ledger.Change(func(f *fleet.Fleet) error {
		before = f.Clone()
		return f.Finish(id, caller, time.Now())
	})
	if err != nil {
		return api.Finish{}, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := r.stopCrew(ctx, state.Crew(id), caller); err != nil {
		return api.Finish{}, err
	}
	// A chore would remove these beside the survey.
	state = r.ledger.Now()
	for _, s := range state.Crew(id) {
		if w := state.Worktrees[s.Worktree]; w != nil && state.Leftover(w) {
			r.removeReviewCopy(w)
		}
	}
	// Only now do the worktrees hold still.
	after = r.ledger.Now().Fleet
	plan := planFinish(ctx, before, after, id, caller)
	plan.Done = true
	for _, i := range removalOrder(after, plan.Steps) {
		step := &plan.Steps[i]
		if err := r.clearAway(step.Session); err != nil {
			step.Remove, step.Reason = false, text.Line(err.Error())
		}
	}
	return plan, nil
}

// stopCrew returns once what the sessions have spent is counted too, as a removed one has no meter.
func (r *Runs) stopCrew(ctx context.Context, crew []*fleet.Session, caller fleet.SessionID) error {
	var ending sync.WaitGroup
	failures, ids := make([]error, len(crew)), make([]fleet.SessionID, len(crew))
	for i, s := range crew {
		if ids[i] = s.ID; s.Stopping {
			ending.Go(func() { failures[i] = r.terminals.Stop(ctx, s, caller, s.StopReason) })
		}
	}
	ending.Wait()
	r.terminals.Meters.CatchUp(usage.Timeout, ids...)
	return cmp.Or(failures...)
}

// removalOrder is the steps that remove, each before the one whose branch is its base. A base would otherwise stay.
func removalOrder(f *fleet.Fleet, steps []api.FinishStep) (order []int) {
	depths := map[int]int{}
	for i, step := range steps {
		if step.Remove {
			order, depths[i] = append(order, i), len(basesOf(f, f.Worktrees[f.Sessions[step.Session].Worktree]))
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return depths[b] - depths[a] })
	return order
}

// clearAway removes an ended session, and a run that has nothing left to land.
func (r *Runs) clearAway(id fleet.SessionID) error {
	s := r.ledger.Record(func(f *fleet.Fleet) {
		if s := f.Sessions[id]; s != nil && f.OpenReview(s) != nil {
			_ = f.CancelRun(s.Run, "", time.Now()) // If it stays, so does the worktree.
		}
	}).Sessions[id]
	if s == nil {
		return nil
	} else if _, err := r.RemoveSession(s, api.RemoveRequest{}); err != nil && r.ledger.Now().Sessions[id] != nil {
		return fmt.Errorf("it could not be removed (%w)", err)
	}
	return nil
}
