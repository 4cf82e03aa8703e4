package worktree

import (
	"context"
	"path/filepath"
	"slices"

	"director/fleet"
)

// shareSubmodules gives the repositories of the person's submodules the commits that a landing
// names, and that perhaps only the worktree's have. If it fails, the worktree's survey finds them.
func (g Git) shareSubmodules(ctx context.Context, l Landing, root string) {
	w, entry := l.Worktree, entryOf(l.Worktree)
	var share func(parent runner, dir string, from, to fleet.Commit)
	share = func(parent runner, dir string, from, to fleet.Commit) {
		changes, _ := parent.changes(ctx, from, to)
		for _, c := range changes {
			if c.toMode != gitlinkMode {
				continue
			}
			path := filepath.Join(dir, c.path)
			source := gitDirOf(filepath.Join(w.Path, path))
			if !exists(source) || g.alone(source).commit(ctx, string(c.to)) == "" {
				continue
			}
			var keepers []string
			if entry != "" && within(entry, source) {
				keepers = counterparts(w, relative(entry, source), path)
			}
			if checkedOut := gitDirOf(filepath.Join(root, path)); root != "" && exists(checkedOut) && !slices.Contains(keepers, checkedOut) {
				keepers = append(keepers, checkedOut)
			}
			for _, keeper := range keepers {
				if !g.alone(keeper).holds(ctx, c.to) {
					_, _ = g.keep(ctx, strays{source, keeper, []fleet.Commit{c.to}}, "refs/director/landed/")
				}
			}
			if c.fromMode == gitlinkMode {
				share(g.alone(source), path, c.from, c.to)
			}
		}
	}
	share(g.repository(w.GitDir), "", l.From, l.To)
}

// cloneNewSubmodules fills those that a landing has added to the target's checkout.
func (g Git) cloneNewSubmodules(ctx context.Context, l Landing, root string) {
	changes, _ := g.in(root).changes(ctx, l.From, l.To)
	added := slices.DeleteFunc(g.submodules(ctx, root), func(sub submodule) bool {
		return !slices.ContainsFunc(changes, func(c change) bool { return c.path == sub.path && c.fromMode != gitlinkMode })
	})
	g.cloneSubmodules(ctx, added, root, l.Worktree.Path)
}
