package runs

import (
	"context"
	"log/slog"
	"time"

	"director/fleet"
	"director/internal/runs/worktree"
	"director/internal/system/async"
)

// findCollisions compares each worktree of a repository that is due with those that share a changed
// path. A pair that git cannot compare stays as it was.
func (r *Runs) findCollisions(ctx context.Context, gitDir string) {
	begun, state := time.Now(), r.ledger.Now()
	var due []*fleet.Worktree
	var pairs []worktree.Pair
	covered := map[fleet.WorktreeID]bool{}
	for _, w := range state.Grove() {
		if w.GitDir != gitDir || w.ComparisonsDue == 0 {
			continue
		}
		due, covered[w.ID] = append(due, w), true
		for _, other := range state.MayCollide(w) {
			if !covered[other.ID] {
				pairs = append(pairs, worktree.Pair{A: w, B: other})
			}
		}
	}
	verdicts, err := worktree.Git{}.Collide(ctx, gitDir, pairs, diffTimeout)
	if ctx.Err() != nil {
		return
	} else if err != nil {
		slog.Warn("cannot look for collisions", "repository", gitDir, "error", err)
	}
	r.ledger.Record(func(f *fleet.Fleet) {
		for _, v := range verdicts {
			f.SetCollision(v.A.ID, v.B.ID, v.Conflict, v.Files)
		}
		for _, w := range due {
			f.Compared(w)
		}
	})
	if took := time.Since(begun); took > slowMeasure {
		async.Sleep(ctx, took)
	}
}
