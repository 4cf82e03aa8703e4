package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// CheckTarget says, without changing anything, most of the reasons for which Land would refuse.
func (g Git) CheckTarget(ctx context.Context, l Landing) error {
	root, err := g.checkoutOf(ctx, l)
	if root == "" {
		return err
	}
	return g.checkIdle(ctx, root)
}

// checkIdle refuses a checkout in which the person is in the middle of something.
func (g Git) checkIdle(ctx context.Context, root string) error {
	if operation := operationIn(gitDirOf(root)); operation != "" {
		return fmt.Errorf("%s has %s in progress: finish or abort that", root, operation)
	} else if err := g.checkout(root, gitDirOf(root)).checkClean(ctx, "--untracked-files=no"); err != nil {
		return fmt.Errorf("the target is dirty, as %w: commit or stash them", err)
	}
	return nil
}

// checkoutOf finds the folder that has a landing's target checked out, if one has.
func (g Git) checkoutOf(ctx context.Context, l Landing) (string, error) {
	w := l.Worktree
	defer listTurns.Take(w.GitDir)()
	for _, entry := range append(linkedEntries(w.GitDir), w.GitDir) {
		// Git has left the branch for now, and will come back to it as it was.
		for _, file := range []string{"rebase-merge/head-name", "rebase-merge/update-refs", "rebase-apply/head-name", "BISECT_START"} {
			if names := lines(readSmall(filepath.Join(entry, file))); slices.Contains(names, w.Base) || slices.Contains(names, w.Target()) {
				return "", fmt.Errorf("%s has %s in progress: finish or abort that", w.Target(), operationIn(entry))
			}
		}
	}
	printed, err := g.repository(w.GitDir).run(ctx, "worktree", "list", "--porcelain")
	var roots []string
	for i, record := range strings.Split(printed, "\n\n") {
		if facts := lines(record); slices.Contains(facts, "branch "+w.Base) {
			root := strings.TrimPrefix(facts[0], "worktree ")
			if i == 0 {
				root = g.mainCheckout(ctx, l, root)
			}
			roots = append(roots, root)
		}
	}
	switch {
	case err != nil || len(roots) == 0:
		return "", err
	case len(roots) > 1:
		return "", fmt.Errorf("%s is checked out more than once (%s): leave it in one", w.Target(), some(roots))
	case !exists(gitDirOf(roots[0])):
		return "", fmt.Errorf("%s is checked out, but not where git says (%s): switch that checkout to another branch, or see `git worktree prune`", w.Target(), roots[0])
	default:
		return roots[0], nil
	}
}

// mainCheckout corrects git's list, which takes the main checkout to be where the repository is.
func (g Git) mainCheckout(ctx context.Context, l Landing, listed string) string {
	gitDir := l.Worktree.GitDir
	candidates := append([]string{l.Worktree.Origin}, l.Checkouts...)
	for _, s := range g.alone(gitDir).settings(ctx, "--get-regexp", `^core\.worktree$`) {
		candidates = append(candidates, absoluteFrom(gitDir, s.value))
	}
	if i := slices.IndexFunc(candidates, func(root string) bool { return gitDirOf(root) == gitDir }); i >= 0 {
		return candidates[i]
	}
	return listed
}
