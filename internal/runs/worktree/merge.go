package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
)

// mergeTree merges two commits away from any checkout.
func (g Git) mergeTree(ctx context.Context, w *fleet.Worktree, ours, theirs fleet.Commit) (string, error) {
	printed, err := g.near(w.Origin, w.GitDir).run(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", string(ours), string(theirs))
	switch fields := entries(printed); {
	case err == nil:
		return fields[0], nil
	case len(fields) > 1:
		return "", conflictError(fields[1:])
	default:
		return g.mergeInScratch(ctx, w.GitDir, ours, theirs)
	}
}

// conflictError is the paths that cannot be merged.
type conflictError []string

func (paths conflictError) Error() string { return "the merge has a conflict in " + some(paths) }

// mergeInScratch is for a git before 2.38, which merges only with an index and a folder. It writes
// only the files that it merges.
func (g Git) mergeInScratch(ctx context.Context, gitDir string, ours, theirs fleet.Commit) (string, error) {
	scratch, err := os.MkdirTemp("", "director-merge")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	files := filepath.Join(scratch, "files")
	if err := os.Mkdir(files, 0o700); err != nil {
		return "", err
	}
	r := g.checkout(files, gitDir).with("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	bases, err := r.run(ctx, "merge-base", "--all", string(ours), string(theirs))
	if err == nil {
		_, err = r.run(ctx, "read-tree", string(ours))
	}
	if err == nil {
		_, err = r.run(ctx, slices.Concat([]string{"merge-recursive"}, strings.Fields(bases), []string{"--", string(ours), string(theirs)})...)
	}
	if err == nil {
		return r.run(ctx, "write-tree")
	}
	if unmerged, _ := r.run(ctx, "diff-files", "--name-only", "--diff-filter=U", "-z"); unmerged != "" {
		return "", conflictError(entries(unmerged))
	}
	return "", err
}
