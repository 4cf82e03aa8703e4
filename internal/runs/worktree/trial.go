package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"director/fleet"
)

// trial is a merge that was made away from any checkout. After a conflict its tree has the markers.
type trial struct {
	tree       string
	conflicted bool
	files      []string
}

// tryMerge needs git 2.38.
func (r runner) tryMerge(ctx context.Context, ours, theirs fleet.Commit) (trial, error) {
	printed, err := r.run(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", string(ours), string(theirs))
	fields := entries(printed)
	if len(fields) == 0 || ctx.Err() != nil {
		return trial{}, cmp.Or(ctx.Err(), err, errors.New("git merge-tree printed nothing"))
	}
	files := fields[1:]
	for i, file := range files {
		// A file that is in the way of a folder is moved aside, under its side's name.
		files[i] = strings.TrimSuffix(strings.TrimSuffix(file, "~"+string(ours)), "~"+string(theirs))
	}
	slices.Sort(files)
	return trial{tree: fields[0], conflicted: err != nil, files: slices.Compact(files)}, nil
}

// CanTryMerges reports whether git is 2.38 or later, and which it is.
func (g Git) CanTryMerges(ctx context.Context) (can bool, version string, err error) {
	printed, err := g.in("/").run(ctx, "version")
	version = strings.TrimPrefix(printed, "git version ")
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor)
	return major > 2 || major == 2 && minor >= 38, version, err
}
