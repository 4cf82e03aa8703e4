package runs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
	"director/internal/text"
)

// Survey says what would be lost with a worktree.
func (r *Runs) Survey(ctx context.Context, w *fleet.Worktree) api.WorktreeDetail {
	state := r.ledger.Now()
	survey := worktree.Git{}.Survey(ctx, w, true)
	detail := api.WorktreeDetail{
		Worktree: api.WorktreeOf(state.Fleet, w), Losses: append(sessionLosses(state, w), survey.Losses...), Ignored: survey.Ignored(),
	}
	for _, run := range state.History() {
		if state.Needs(run, w) {
			detail.Losses = append(detail.Losses, api.Loss{
				Kind: api.LossRun, Text: text.Line(fmt.Sprintf("a run that has neither landed nor been cancelled (%s)", run.Name)), Names: []string{string(run.ID)},
			})
		}
	}
	return detail
}

func sessionLosses(state *ledger.State, w *fleet.Worktree) []api.Loss {
	losses := []api.Loss{}
	for _, s := range state.Occupants(w, worktree.Resolve) {
		losses = append(losses, api.Loss{Kind: api.LossSession, Text: text.Line("the folder of session " + s.String()), Names: []string{string(s.ID)}})
	}
	return losses
}

// RemoveWorktree deletes one with which nothing would be lost, or with force any that no run needs.
func (r *Runs) RemoveWorktree(w *fleet.Worktree, force bool) (api.Removal, error) {
	removal, err := r.removeWorktree(w, force, "")
	if err != nil && !force && r.forceWouldRemove(w) {
		err = fmt.Errorf("%w: see to that, or use --force", err)
	}
	return removal, err
}

// RemoveSession drops an ended session, and with it the worktree that was made for it.
func (r *Runs) RemoveSession(s *fleet.Session, req api.RemoveRequest) (api.Removal, error) {
	w := r.ledger.Now().Worktrees[s.Worktree]
	if w == nil || s.Live() || req.KeepWorktree {
		return api.NewRemoval(), r.dropSession(s.ID)
	}
	removal, err := r.removeWorktree(w, req.Force, s.ID)
	switch {
	case err == nil && r.ledger.Now().Sessions[s.ID] != nil:
		err = r.dropSession(s.ID) // Another removal took the worktree first.
	case err == nil || errors.Is(err, errRestarted):
	case !req.Force && r.forceWouldRemove(w):
		err = fmt.Errorf("%w: see to that, or use --keep-worktree or --force", err)
	default:
		err = fmt.Errorf("%w: see to that, or use --keep-worktree", err)
	}
	return removal, err
}

func (r *Runs) dropSession(id fleet.SessionID) error {
	_, err := r.ledger.Change(func(f *fleet.Fleet) error {
		if _, err := f.FindSession(string(id), ""); err != nil {
			return err
		}
		return f.Remove(id)
	})
	return err
}

func (r *Runs) forceWouldRemove(w *fleet.Worktree) bool {
	return r.ledger.Now().CheckUnused(w, true, worktree.Resolve) == nil
}

var errRestarted = errors.New("its session has been restarted")

// removeWorktree is the way of every deletion. It deletes a worktree and its record, and in the same
// change drops an ended session if one is given. Otherwise it says what keeps the worktree.
func (r *Runs) removeWorktree(w *fleet.Worktree, force bool, session fleet.SessionID) (api.Removal, error) {
	defer r.removals.Take(w.GitDir)()
	if w = r.ledger.Now().Worktrees[w.ID]; w == nil {
		return api.NewRemoval(), nil
	}
	ctx, cancel := gitContext()
	defer cancel()
	git := worktree.Git{}
	check := func(state *ledger.State) error {
		if s := state.Sessions[session]; s != nil && s.Live() {
			return errRestarted
		}
		return state.CheckUnused(w, force, worktree.Resolve)
	}
	// Most refusals come from a first look, which gets in nobody's way.
	err := check(r.ledger.Now())
	if err == nil && !force {
		err = git.CheckRemove(ctx, w)
	}
	var removal api.Removal
	if err == nil {
		// These are records, since a full disk must not stop a removal.
		state := r.ledger.Record(func(f *fleet.Fleet) { f.SetRemoving(w.ID, true) })
		if err = check(state); err == nil {
			removal, err = git.Remove(ctx, w, worktree.Removal{Force: force, KeepBranch: state.IsBase(w)})
			removal.GivenUp = append(sessionLosses(state, w), removal.GivenUp...)
		}
		r.ledger.Record(func(f *fleet.Fleet) {
			if err != nil {
				f.SetRemoving(w.ID, false)
				return
			}
			f.ForgetWorktree(w.ID)
			if f.Sessions[session] != nil {
				_ = f.Remove(session)
			}
		})
	}
	if err != nil {
		return removal, fmt.Errorf("the worktree cannot be removed, as %w", err)
	}
	return removal, nil
}

// discard deletes a worktree whose session never started, if there is one on record.
func (r *Runs) discard(id fleet.WorktreeID, force bool) {
	if w := r.ledger.Now().Worktrees[id]; w != nil {
		if _, err := r.removeWorktree(w, force, ""); err != nil {
			slog.Warn("keeping a worktree", "path", w.Path, "why", err)
		}
	}
}

// sweepWorktrees sees to those that the last daemon was still making or removing.
func (r *Runs) sweepWorktrees() {
	for id, w := range r.inherited.Worktrees {
		switch {
		case w.Removing:
			r.group.Go(func(context.Context) { r.resumeRemoval(w) })
		case w.Session != "":
		case r.inherited.Recovered():
			// The backup is older than the worktree's session, so it is only forgotten.
			r.group.Go(func(context.Context) { r.ledger.Record(func(f *fleet.Fleet) { f.ForgetWorktree(id) }) })
		case r.inherited.CheckUnused(w, false, worktree.Resolve) == nil:
			// Once it had its files, someone may have worked in it.
			r.group.Go(func(context.Context) { r.discard(id, !worktree.IsCheckedOut(w)) })
		}
	}
}

// resumeRemoval finishes one that had taken the folder away, and gives up any other.
func (r *Runs) resumeRemoval(w *fleet.Worktree) {
	release := r.removals.Take(w.GitDir)
	gone := worktree.Abandon(w)
	r.ledger.Record(func(f *fleet.Fleet) { f.SetRemoving(w.ID, false) })
	release()
	if gone {
		r.discard(w.ID, false)
	}
}
