package runs

import (
	"context"
	"errors"
	"slices"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

// Prune removes the ended sessions that nothing needs and whose work is merged, or only lists them.
func (r *Runs) Prune(ctx context.Context, req api.PruneRequest) api.Pruning {
	ended := func(f *fleet.Fleet) []*fleet.Session {
		return slices.DeleteFunc(f.Roster(), func(s *fleet.Session) bool {
			return s.Live() || len(req.Sessions) > 0 && !slices.Contains(req.Sessions, string(s.ID))
		})
	}
	if !req.DryRun {
		r.readyForRemoval(ended(r.ledger.Now().Fleet))
	}
	f, known := r.ledger.Now().Fleet, map[string]string{}
	plan := api.Pruning{Done: !req.DryRun, Steps: []api.FinishStep{}}
	for _, s := range ended(f) {
		step, reason := newStep(f, s), f.WhyNotPruned(s)
		if reason == "" {
			reason = r.whyWorkStays(ctx, f, s, known)
		}
		step.Remove, step.Reason = reason == "", text.Line(reason)
		plan.Steps = append(plan.Steps, step)
	}
	if plan.Done {
		removeSteps(f, plan.Steps, r.pruneSession)
	}
	return plan
}

// pruneSession looks at the fleet again, as git may have taken a while.
func (r *Runs) pruneSession(id fleet.SessionID) error {
	if state := r.ledger.Now(); state.Sessions[id] != nil {
		if reason := state.WhyNotPruned(state.Sessions[id]); reason != "" {
			return errors.New(reason)
		}
	}
	_, err := r.removeIfThere(id, api.RemoveRequest{})
	return err
}

func newStep(f *fleet.Fleet, s *fleet.Session) api.FinishStep {
	step := api.FinishStep{Session: s.ID, Name: s.Title(), Number: s.Number}
	if w := f.Worktrees[s.Worktree]; w != nil {
		step.Branch = w.Branch
	}
	return step
}
