package runs

import (
	"context"
	"fmt"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

// Finish says what finishing a mission would do, or does it. The list is made from a copy of the fleet
// that has had the same change as the deed makes.
func (r *Runs) Finish(ctx context.Context, caller fleet.SessionID, id fleet.MissionID, yes bool) (api.Finish, error) {
	before := r.ledger.Now().Fleet
	after := before.Clone()
	if err := after.Finish(id, caller, time.Now()); err != nil {
		return api.Finish{}, err
	} else if !yes {
		return r.planFinish(ctx, before, after, id, caller), nil
	}
	state, err := r.ledger.Change(func(f *fleet.Fleet) error {
		before = f.Clone()
		return f.Finish(id, caller, time.Now())
	})
	if err != nil {
		return api.Finish{}, err
	}
	ctx = context.WithoutCancel(ctx)
	crew := state.Crew(id)
	failures := r.stopMarked(ctx, state.Fleet, crew)
	for _, s := range crew {
		if err := failures[s.ID]; err != nil {
			return api.Finish{}, err
		}
	}
	r.readyForRemoval(crew)
	// Only now do the worktrees hold still.
	after = r.ledger.Now().Fleet
	plan := r.planFinish(ctx, before, after, id, caller)
	plan.Done = true
	removeSteps(after, plan.Steps, r.clearAway)
	return plan, nil
}

// removeSteps carries out the steps that remove. One that fails becomes a step that keeps.
func removeSteps(f *fleet.Fleet, steps []api.FinishStep, remove func(fleet.SessionID) error) {
	var going []*fleet.Session
	byID := map[fleet.SessionID]*api.FinishStep{}
	for i, step := range steps {
		if step.Remove {
			going, byID[step.Session] = append(going, f.Sessions[step.Session]), &steps[i]
		}
	}
	for _, s := range inRemovalOrder(f, going) {
		if err := remove(s.ID); err != nil {
			byID[s.ID].Remove, byID[s.ID].Reason = false, text.Line(fmt.Sprintf("it could not be removed (%v)", err))
		}
	}
}

// clearAway removes an ended session, and a run that has nothing left to land.
func (r *Runs) clearAway(id fleet.SessionID) error {
	r.ledger.Record(func(f *fleet.Fleet) {
		if s := f.Sessions[id]; s != nil && f.OpenReview(s) != nil {
			_ = f.CancelRun(s.Run, "", time.Now()) // If it stays, so does the worktree.
		}
	})
	_, err := r.removeIfThere(id, api.RemoveRequest{})
	return err
}
