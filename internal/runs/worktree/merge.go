package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
)

// mergeTree merges two commits away from any checkout.
func (g Git) mergeTree(ctx context.Context, gitDir string, ours, theirs fleet.Commit) (string, error) {
	printed, err := g.run(ctx, gitDir, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", string(ours), string(theirs))
	switch lines := entries(printed); {
	case err == nil:
		return lines[0], nil
	case len(lines) > 1:
		return "", conflict(lines[1:])
	default:
		return g.mergeInScratch(ctx, gitDir, ours, theirs)
	}
}

func conflict(paths []string) error { return fmt.Errorf("the merge has a conflict in %s", some(paths)) }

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
	run := func(args ...string) (string, error) {
		cmd := g.command(ctx, files, args...)
		cmd.Env = append(cmd.Env, "GIT_DIR="+gitDir, "GIT_WORK_TREE="+files, "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
		return output(cmd)
	}
	bases, err := run("merge-base", "--all", string(ours), string(theirs))
	if err == nil {
		_, err = run("read-tree", string(ours))
	}
	if err == nil {
		_, err = run(slices.Concat([]string{"merge-recursive"}, strings.Fields(bases), []string{"--", string(ours), string(theirs)})...)
	}
	if err == nil {
		return run("write-tree")
	}
	if unmerged, _ := run("diff-files", "--name-only", "--diff-filter=U", "-z"); unmerged != "" {
		return "", conflict(entries(unmerged))
	}
	return "", err
}
