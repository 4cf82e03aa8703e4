package runs

import (
	"context"
	"fmt"
	"log/slog"

	"director/fleet"
	"director/internal/api"
	"director/internal/runs/worktree"
)

// discard deletes a worktree whose session never started, if there is one on record.
func (r *Runs) discard(id fleet.WorktreeID) {
	ctx, cancel := gitContext()
	defer cancel()
	w := r.ledger.Now().Worktrees[id]
	if w == nil {
		return
	}
	if err := (worktree.Git{}).Discard(ctx, w); err != nil {
		slog.Warn("cannot discard a worktree", "path", w.Path, "error", err)
		return
	}
	r.forget(id)
}

func (r *Runs) forget(id fleet.WorktreeID) {
	r.ledger.Record(func(f *fleet.Fleet) { delete(f.Worktrees, id) })
}

// sweepWorktrees discards those that the last daemon was still making. One that is so in a backup
// may have been worked in since, and is only forgotten.
func (r *Runs) sweepWorktrees() {
	for id, w := range r.inherited.Worktrees {
		if w.Session != "" {
			continue
		}
		r.group.Go(func(context.Context) {
			if r.inherited.Recovered() {
				r.forget(id)
			} else if r.inherited.CheckUnused(w, false, worktree.Resolve) == nil {
				r.discard(id)
			}
		})
	}
}

// removeWorktree deletes a worktree and its record, or says what keeps it.
func (r *Runs) removeWorktree(w *fleet.Worktree, force bool) error {
	ctx, cancel := gitContext()
	defer cancel()
	err := r.ledger.Now().CheckUnused(w, force, worktree.Resolve)
	if err == nil {
		err = worktree.Git{}.Remove(ctx, w, force)
	}
	if err != nil {
		return fmt.Errorf("the worktree cannot be removed, as %w", err)
	}
	r.forget(w.ID)
	return nil
}

func (r *Runs) forceWouldRemove(w *fleet.Worktree) bool {
	return r.ledger.Now().CheckUnused(w, true, worktree.Resolve) == nil
}

// RemoveWorktree deletes one that is clean, merged and unused, or with force any that no run needs.
func (r *Runs) RemoveWorktree(w *fleet.Worktree, force bool) error {
	err := r.removeWorktree(w, force)
	if err != nil && r.forceWouldRemove(w) {
		return fmt.Errorf("%w: see to that, or use --force", err)
	}
	return err
}

// RemoveSession drops an ended session, and with it the worktree that was made for it.
func (r *Runs) RemoveSession(s *fleet.Session, req api.RemoveRequest) error {
	if w := r.ledger.Now().Worktrees[s.Worktree]; w != nil && !s.Live() && !req.KeepWorktree {
		err := r.removeWorktree(w, req.Force)
		if err != nil && r.forceWouldRemove(w) {
			return fmt.Errorf("%w: see to that, or use --keep-worktree or --force", err)
		} else if err != nil {
			return fmt.Errorf("%w: see to that, or use --keep-worktree", err)
		}
	}
	_, err := r.ledger.Change(func(f *fleet.Fleet) error {
		if _, err := f.FindSession(string(s.ID), ""); err != nil {
			return err
		}
		return f.Remove(s.ID)
	})
	return err
}
