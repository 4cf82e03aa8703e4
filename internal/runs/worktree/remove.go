package worktree

import (
	"context"
	"fmt"
	"os"
	"slices"

	"director/fleet"
	"director/internal/terminals/setup"
)

// Remove deletes a worktree that is clean and merged, or any if forced. Its branch goes too if
// Director made that and it is merged, so not even force loses a branch's commits.
func (g Git) Remove(ctx context.Context, w *fleet.Worktree, force bool) error {
	if force {
		return g.Discard(ctx, w)
	}
	if exists(w.Path) {
		if err := g.checkClean(ctx, w.Path, true); err != nil {
			return err
		}
		for _, tip := range []fleet.Commit{g.commit(ctx, w.Path, "HEAD"), g.tip(ctx, w)} {
			if tip != "" && !g.merged(ctx, w, tip) {
				return fmt.Errorf("commit %s is not merged into %s", tip.Short(), w.BaseName())
			}
		}
		unlock := lock(w.GitDir)
		_, err := g.run(ctx, w.GitDir, "worktree", "remove", w.Path)
		unlock()
		if err != nil {
			return err
		}
	}
	return g.Discard(ctx, w)
}

// Discard deletes whatever there is of a worktree, however far its making or its removal got.
func (g Git) Discard(ctx context.Context, w *fleet.Worktree) error {
	for _, path := range []string{w.Path, setup.Folder(w)} {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	defer lock(w.GitDir)()
	// These fail if git has forgotten the worktree, or the branch is checked out elsewhere.
	_, _ = g.run(ctx, w.GitDir, "worktree", "remove", "--force", "--force", w.Path)
	if tip := g.tip(ctx, w); w.OwnBranch && tip != "" && g.merged(ctx, w, tip) {
		_, _ = g.run(ctx, w.GitDir, "branch", "--quiet", "-D", w.Branch)
	}
	return nil
}

// tip is the last commit of the worktree's branch, or nothing.
func (g Git) tip(ctx context.Context, w *fleet.Worktree) fleet.Commit {
	return g.commit(ctx, w.GitDir, branchRef(w.Branch))
}

// merged reports whether the base or its upstream has a commit, or all of its changes, as after a squash.
func (g Git) merged(ctx context.Context, w *fleet.Worktree, commit fleet.Commit) bool {
	return commit == w.Start || slices.ContainsFunc([]string{w.Base, w.Target() + "@{upstream}"}, func(base string) bool {
		into := g.commit(ctx, w.GitDir, base)
		if into == "" || g.contains(ctx, w.GitDir, string(into), commit) {
			return into != ""
		}
		had, _ := g.run(ctx, w.GitDir, "rev-parse", string(into)+"^{tree}")
		tree, err := g.mergeTree(ctx, w.GitDir, into, commit)
		return err == nil && tree == had
	})
}
