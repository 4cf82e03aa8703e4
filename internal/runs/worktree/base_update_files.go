package worktree

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
)

// inTheWay is the uncommitted work that a merge would stop at or write over. Git alone would overwrite an ignored file.
func (r runner) inTheWay(ctx context.Context, tip, base fleet.Commit) ([]string, error) {
	fork, err := r.run(ctx, "merge-base", string(tip), string(base))
	if err != nil {
		return nil, err
	}
	changes, err := r.changes(ctx, fleet.Commit(fork), base)
	if err != nil {
		return nil, err
	}
	s, err := r.status(ctx, "--untracked-files=all", "--ignored=matching", "--ignore-submodules=untracked")
	if err != nil {
		return nil, err
	}
	local, incoming := setOf(slices.Concat(s.changed, s.untracked, s.ignored)), setOf(pathsOf(changes))
	var found []string
	for path := range local {
		if enclosing(incoming, path) != "" {
			found = append(found, path)
		}
	}
	for path := range incoming {
		// A folder that is ignored as a whole has room for a new file.
		if own := enclosing(local, path); own != "" && exists(filepath.Join(r.dir, path)) {
			found = append(found, path)
		} else if own != "" && !isFolder(filepath.Join(r.dir, own)) {
			found = append(found, own)
		}
	}
	if fleet.Commit(fork) != tip {
		// A merge commit would take in whatever is staged.
		var staged string
		staged, err = r.run(ctx, "diff-index", "--cached", "--name-only", "--no-renames", "-z", "HEAD", "--")
		found = append(found, entries(staged)...)
	}
	slices.Sort(found)
	return slices.Compact(found), err
}

func setOf(paths []string) map[string]bool {
	set := map[string]bool{}
	for _, path := range paths {
		set[strings.TrimSuffix(path, "/")] = true
	}
	return set
}

// enclosing is the member of a set that is a path or one of its folders, or nothing.
func enclosing(set map[string]bool, path string) string {
	for ; path != "."; path = filepath.Dir(path) {
		if set[path] {
			return path
		}
	}
	return ""
}

// followSubmodules moves those that were as a commit had them to where the index has them now, with commits
// from another checkout's copies. It returns the paths of those for which that has none.
func (g Git) followSubmodules(ctx context.Context, root, origin string, from fleet.Commit) (stale []string) {
	r := g.in(root)
	for _, sub := range g.submodules(ctx, root) {
		dir, theirs := filepath.Join(root, sub.path), filepath.Join(origin, sub.path)
		was, wasErr := r.run(ctx, "rev-parse", "--quiet", "--verify", string(from)+":"+sub.path)
		is, err := r.run(ctx, "rev-parse", "--quiet", "--verify", ":0:"+sub.path)
		own := gitDirOf(dir)
		switch {
		case err != nil || was == is:
		case wasErr != nil:
			if g.cloneSubmodules(ctx, []submodule{sub}, root, origin); !exists(gitDirOf(dir)) {
				stale = append(stale, sub.path)
			}
		case exists(own) && string(g.alone(own).commit(ctx, "HEAD")) == was:
			if source := gitDirOf(theirs); exists(source) {
				_ = g.copyCommits(ctx, source, own, fleet.Commit(is)) // It may have the commit already.
			}
			if g.in(dir).do(ctx, "checkout", "--quiet", "--detach", "--no-overwrite-ignore", "--no-recurse-submodules", is) != nil ||
				len(g.followSubmodules(ctx, dir, theirs, fleet.Commit(was))) > 0 {
				stale = append(stale, sub.path)
			}
		}
	}
	return stale
}
