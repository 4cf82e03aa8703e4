package daemon

import (
	"fmt"
	"log/slog"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
)

// discard deletes a worktree whose session never started, if there is one on record.
func (d *daemon) discard(id fleet.WorktreeID) {
	ctx, cancel := d.gitContext()
	defer cancel()
	if w := d.ledger.Now().Worktrees[id]; w == nil {
		return
	} else if err := (worktree.Git{}).Discard(ctx, w); err != nil {
		slog.Warn("cannot discard a worktree", "path", w.Path, "error", err)
		return
	}
	d.ledger.Record(func(f *fleet.Fleet) { delete(f.Worktrees, id) })
}

// sweepWorktrees discards those that the last daemon was still making. One that is so in a backup
// may have been worked in since, and is only forgotten.
func (d *daemon) sweepWorktrees(left *ledger.State) {
	for id, w := range left.Worktrees {
		if w.Session == "" && left.Recovered() {
			d.ledger.Record(func(f *fleet.Fleet) { delete(f.Worktrees, id) })
		} else if w.Session == "" && left.CheckUnused(w, false, worktree.Resolve) == nil {
			d.discard(id)
		}
	}
}

// uproot deletes a worktree and its record, or says what keeps it.
func (d *daemon) uproot(w *fleet.Worktree, force bool) error {
	ctx, cancel := d.gitContext()
	defer cancel()
	err := d.ledger.Now().CheckUnused(w, force, worktree.Resolve)
	if err == nil {
		err = worktree.Git{}.Remove(ctx, w, force)
	}
	if err != nil {
		return fmt.Errorf("the worktree cannot be removed, as %w", err)
	}
	d.ledger.Record(func(f *fleet.Fleet) { delete(f.Worktrees, w.ID) })
	return nil
}

func (d *daemon) removeSession(c call, req api.RemoveRequest) (api.Session, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	if w := m.Worktrees[s.Worktree]; w != nil && !s.Live() && !req.KeepWorktree {
		if err := d.uproot(w, req.Force); err != nil {
			return api.Session{}, fmt.Errorf("%w: see to that, or use %s", err, waysOut(m, w))
		}
	}
	_, err = d.edit(c, string(s.ID), (*fleet.Fleet).Remove)
	return m.SessionView(s.ID), err
}

func waysOut(m *ledger.State, w *fleet.Worktree) string {
	if m.CheckUnused(w, true, worktree.Resolve) != nil {
		return "--keep-worktree"
	}
	return "--keep-worktree or --force"
}

func (d *daemon) removeWorktree(c call, req api.WorktreeRemoval) (api.Worktree, error) {
	m := d.ledger.Now()
	w, err := m.FindWorktree(req.Worktree, c.caller)
	if err != nil {
		return api.Worktree{}, err
	}
	if err = d.uproot(w, req.Force); err != nil && m.CheckUnused(w, true, worktree.Resolve) == nil {
		err = fmt.Errorf("%w: see to that, or use --force", err)
	}
	return api.WorktreeOf(m.Fleet, w), err
}
