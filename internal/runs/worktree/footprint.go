package worktree

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/api"
)

// Footprint is the paths of a worktree's changes. It runs git only for the base of other worktrees,
// which may have forked from a change that has since been undone.
func (g Git) Footprint(ctx context.Context, w *fleet.Worktree, c api.Changes, isBase bool) fleet.Footprint {
	var changed []string
	for _, file := range c.Files {
		changed = append(changed, strings.TrimSuffix(file.Path, "/"))
		if file.Was != "" {
			changed = append(changed, file.Was)
		}
	}
	if isBase {
		printed, _ := g.in(w.Path).run(ctx, "log", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--max-count=200", c.Commit+"..HEAD", "--")
		changed = append(changed, entries(printed)...)
	}
	paths := map[string]bool{}
	for _, path := range changed {
		// A folder that is gone may have been renamed, which concerns whoever adds a file to it.
		for filepath.Dir(path) != "." && !exists(filepath.Join(w.Path, filepath.Dir(path))) {
			path = filepath.Dir(path)
		}
		paths[strings.ToValidUTF8(path, "?")] = true
	}
	sorted := slices.Sorted(maps.Keys(paths))
	return fleet.Footprint{Paths: sorted[:min(len(sorted), maxListed)], Partial: len(sorted) > maxListed || c.FilesChanged > len(c.Files)}
}
