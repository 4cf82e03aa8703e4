package doctor

import (
	"context"

	"director/internal/runs/worktree"
)

// checkGit only warns, since sessions need no git.
func checkGit(ctx context.Context) Finding {
	switch can, version, err := (worktree.Git{}).CanTryMerges(ctx); {
	case err != nil:
		return Finding{"git", Warning, err.Error() + ", so there are no worktrees or diffs", "Install git 2.38 or later."}
	case !can:
		return Finding{"git", Warning, "git " + version + " is too old to find collisions between worktrees", "Install git 2.38 or later. All the rest works from 2.31."}
	default:
		return Finding{"git", OK, "git " + version, ""}
	}
}
