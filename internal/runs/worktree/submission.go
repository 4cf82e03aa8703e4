package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"director/fleet"
)

// Submission is the commit that stands for all the work in a worktree.
func (g Git) Submission(ctx context.Context, w *fleet.Worktree) (fleet.Commit, error) {
	entry := entryOf(w)
	if entry == "" || !exists(w.Path) {
		return "", fmt.Errorf("the worktree %s is gone: cancel the run", w.Path)
	}
	r := g.checkout(w.Path, entry)
	if operation := operationIn(entry); operation != "" {
		return "", fmt.Errorf("the worktree has %s in progress: finish or abort that, and submit again", operation)
	}
	if err := r.checkClean(ctx, "--untracked-files=normal", "--ignore-submodules=none"); err != nil {
		if exists(filepath.Join(w.Path, ".gitmodules")) {
			// Committing a submodule that is behind would undo the base's change to it.
			return "", fmt.Errorf("%w: run `git submodule update` for any submodule that you did not change, commit or delete the rest, and submit again", err)
		}
		return "", fmt.Errorf("%w: commit, delete or ignore them, and submit again", err)
	}
	switch tip := r.tip(ctx, w.Branch); {
	case tip == "" || tip != r.commit(ctx, "HEAD"):
		return "", fmt.Errorf("the worktree has left its branch %s: put the work there, and submit again", w.Branch)
	case r.contains(ctx, w.Base, tip):
		return "", fmt.Errorf("there is nothing to review, as %s has no commit that %s lacks: commit first", w.Branch, w.BaseName())
	default:
		return tip, nil
	}
}

// IsAt reports whether a commit is still the last of the work in a worktree.
func (g Git) IsAt(ctx context.Context, w *fleet.Worktree, commit fleet.Commit) bool {
	var head fleet.Commit
	if entry := entryOf(w); entry != "" {
		head = g.alone(entry).commit(ctx, "HEAD")
	}
	return g.repository(w.GitDir).tip(ctx, w.Branch) == commit && slices.Contains([]fleet.Commit{"", commit}, head)
}
