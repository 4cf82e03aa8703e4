package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/api"
)

// Work is what a worktree has to land.
type Work struct {
	Tip fleet.Commit
	// Uncommitted has the changed paths and the untracked ones.
	Uncommitted []string
}

// WorkOf looks at a worktree's branch and files. If its folder is gone, the branch is all that there is.
func (g Git) WorkOf(ctx context.Context, w *fleet.Worktree) (Work, error) {
	work, entry := Work{Tip: g.repository(w.GitDir).tip(ctx, w.Branch)}, entryOf(w)
	switch {
	case work.Tip == "":
		return work, fmt.Errorf("the branch %s is gone", w.Branch)
	case entry == "" || !exists(w.Path):
		return work, nil
	case operationIn(entry) != "":
		return work, fmt.Errorf("%s has %s in progress: finish or abort that", w.Path, operationIn(entry))
	}
	r := g.checkout(w.Path, entry)
	if head, _ := r.run(ctx, "symbolic-ref", "--quiet", "HEAD"); head != branchRef(w.Branch) {
		return work, fmt.Errorf("%s has left its branch %s: put the work there", w.Path, w.Branch)
	}
	s, err := r.status(ctx, "--untracked-files=all", "--ignore-submodules=none")
	work.Uncommitted = slices.Concat(s.changed, s.untracked)
	return work, err
}

// Unfinished says that there is uncommitted work, if there is.
func (w Work) Unfinished() error {
	if len(w.Uncommitted) == 0 {
		return nil
	}
	return fmt.Errorf("it has uncommitted work (%s)", some(w.Uncommitted))
}

// CommitAll commits a worktree's uncommitted work as `git commit` would, hooks and signing included,
// and returns the commit. If that fails, the index is as it was.
func (g Git) CommitAll(ctx context.Context, w *fleet.Worktree, work Work, message string) (fleet.Commit, error) {
	// Git would commit only where such a folder stands, which may undo the base's change to it.
	if i := slices.IndexFunc(work.Uncommitted, func(path string) bool { return exists(filepath.Join(w.Path, path, ".git")) }); i >= 0 {
		return "", fmt.Errorf("%s is a submodule or a repository, and has uncommitted work: commit that with git", work.Uncommitted[i])
	}
	r, entry := g.in(w.Path), entryOf(w)
	index, saved := filepath.Join(entry, "index"), filepath.Join(entry, "director-saved-index")
	defer os.Remove(saved)
	if err := copyIndex(index, saved); err != nil {
		return "", err
	} else if err := r.do(ctx, "add", "--all"); err != nil {
		return "", err
	}
	_, err := r.feed(ctx, message, "commit", "--quiet", "--file=-")
	if tip := r.tip(ctx, w.Branch); tip != work.Tip && tip != "" {
		return tip, nil
	}
	const restoring = "putting the index back"
	if lockIndex(ctx, entry, restoring) == nil {
		defer unlockIndex(entry, restoring)
		err = errors.Join(err, os.Rename(saved, index))
	}
	return "", fmt.Errorf("its work cannot be committed: %w", err)
}

// Compare says how a commit of a worktree stands to the worktree's base.
func (g Git) Compare(ctx context.Context, w *fleet.Worktree, tip fleet.Commit) (api.LandingPlan, error) {
	plan, r := api.LandingPlan{Branch: w.Branch, Base: w.BaseName(), Conflicts: []string{}, Checks: []string{}}, g.repository(w.GitDir)
	base := r.commit(ctx, w.Base)
	if base == "" {
		return plan, fmt.Errorf("the base %s is gone: make it again", w.BaseName())
	}
	standIn := g.withSquash(ctx, w, base)
	ahead, _ := r.run(ctx, "rev-list", string(tip), "^"+string(standIn), "--")
	behind, err := r.run(ctx, "rev-list", string(base), "^"+string(tip), "--")
	if plan.Ahead, plan.Behind = len(lines(ahead)), len(lines(behind)); err != nil || plan.Ahead == 0 || plan.Behind == 0 {
		return plan, err
	}
	_, err = g.mergeTree(ctx, w, standIn, tip)
	if conflicts := (conflictError{}); errors.As(err, &conflicts) {
		plan.Conflicts, err = first(conflicts), nil
	}
	return plan, err
}

// HasOwnHooks reports whether a checkout's hooks are among its files, as core.hooksPath allows, so
// that a landing there could choose them.
func (g Git) HasOwnHooks(ctx context.Context, root string) bool {
	folder, err := g.in(root).run(ctx, "config", "--type=path", "--default=", "core.hooksPath")
	return err != nil || folder != "" && (!filepath.IsAbs(folder) || within(Resolve(root), Resolve(strings.TrimSuffix(folder, "/"))))
}
