package worktree

import (
	"context"
	"fmt"
	"slices"

	"director/fleet"
)

// Submission is the commit that stands for all the work in a worktree.
func (g Git) Submission(ctx context.Context, w *fleet.Worktree) (fleet.Commit, error) {
	if err := g.checkClean(ctx, w.Path, true); err != nil {
		return "", fmt.Errorf("%w: commit, delete or ignore them, and submit again", err)
	}
	switch tip := g.tip(ctx, w); {
	case tip == "" || tip != g.commit(ctx, w.Path, "HEAD"):
		return "", fmt.Errorf("the worktree has left its branch %s: put the work there, and submit again", w.Branch)
	case g.contains(ctx, w.GitDir, w.Base, tip):
		return "", fmt.Errorf("there is nothing to review, as %s has no commit that %s lacks: commit first", w.Branch, w.BaseName())
	default:
		return tip, nil
	}
}

// Merge is a landing that has been worked out, and has moved nothing yet.
type Merge struct {
	worktree *fleet.Worktree
	// result is what the target will be, or nothing if that has the commit already.
	result fleet.Commit
	// checkout is where the target is checked out, if anywhere.
	checkout string
}

// Prepare works out the merge of exactly one commit into a worktree's target, or says why there can be none.
func (g Git) Prepare(ctx context.Context, w *fleet.Worktree, commit fleet.Commit, message string) (m Merge, err error) {
	m.worktree = w
	target := g.commit(ctx, w.GitDir, w.Base)
	switch tip := g.tip(ctx, w); {
	case target == "":
		return m, fmt.Errorf("the branch %s is gone: make it again", w.Target())
	case g.contains(ctx, w.GitDir, string(target), commit):
		return m, nil
	case tip != commit || !slices.Contains([]fleet.Commit{"", commit}, g.commit(ctx, w.Path, "HEAD")):
		return m, fmt.Errorf("the work has new commits since %s was approved: submit it again", commit.Short())
	}
	if m.checkout, err = g.checkoutOf(ctx, w); err != nil {
		return m, err
	}
	m.result = commit
	if !g.contains(ctx, w.GitDir, string(commit), target) {
		tree, err := g.mergeTree(ctx, w.GitDir, target, commit)
		if err != nil {
			return m, fmt.Errorf("%w: have the author merge %s and submit again", err, w.Target())
		}
		made, err := g.run(ctx, w.GitDir, "commit-tree", tree, "-p", string(target), "-p", string(commit), "-m", message)
		m.result = fleet.Commit(made)
		return m, err
	}
	return m, nil
}

// checkoutOf finds the folder that has the target checked out, if one has, and requires it clean.
func (g Git) checkoutOf(ctx context.Context, w *fleet.Worktree) (string, error) {
	unlock := lock(w.GitDir)
	dir, err := g.run(ctx, w.GitDir, "for-each-ref", "--format=%(worktreepath)", w.Base)
	unlock()
	if err != nil || dir == "" {
		return "", err
	}
	if err := g.checkClean(ctx, dir, false); err != nil {
		return "", fmt.Errorf("the target is dirty, as %w: commit or stash them", err)
	}
	return dir, nil
}

// Land moves the target forward to the merge. If the target has moved meanwhile, or a file is in
// the way, git refuses and changes nothing.
func (g Git) Land(ctx context.Context, m Merge) (err error) {
	switch w := m.worktree; {
	case m.result == "":
	case m.checkout != "":
		_, err = g.run(ctx, m.checkout, "merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", string(m.result))
	default:
		// Unlike update-ref, this refuses a branch that is being rebased.
		defer lock(w.GitDir)()
		_, err = g.run(ctx, w.GitDir, "fetch", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", ".", string(m.result)+":"+w.Base)
	}
	// git can fail after the target has moved, as when a hook that follows the merge runs out of time.
	if err != nil && g.contains(context.WithoutCancel(ctx), m.worktree.GitDir, m.worktree.Base, m.result) {
		return nil
	}
	return err
}
