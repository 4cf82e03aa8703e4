package worktree

import (
	"context"

	"director/fleet"
)

// Subjects is the first lines of the latest commits that a worktree's base lacks, oldest first.
func (g Git) Subjects(ctx context.Context, w *fleet.Worktree, tip fleet.Commit) []string {
	printed, _ := g.repository(w.GitDir).run(ctx, "log", "--no-show-signature", "--no-merges", "--max-count=30", "--reverse", "--encoding=UTF-8",
		"--format=%s", string(tip), "--not", g.Base(ctx, w), "--")
	return lines(printed)
}

// Reached reports whether the base of a worktree has the work of another, or of the same.
func (g Git) Reached(ctx context.Context, work, baseOf *fleet.Worktree) bool {
	tip := g.repository(work.GitDir).tip(ctx, work.Branch)
	return tip == "" || tip == work.Start || g.merged(ctx, baseOf, tip)
}

// CheckCommitted refuses a folder whose checkout has uncommitted work. One in no repository has none.
func (g Git) CheckCommitted(ctx context.Context, dir string) error {
	if !isFolder(dir) || !InRepository(dir) {
		return nil
	}
	return g.in(dir).checkClean(ctx, "--untracked-files=normal")
}
