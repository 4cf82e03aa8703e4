package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"director/fleet"
	"director/internal/text"
)

// Pair is two worktrees of one repository.
type Pair struct{ A, B *fleet.Worktree }

// Verdict says whether the work of a pair conflicts, and in which files.
type Verdict struct {
	Pair
	Conflict bool
	Files    []string
}

// Collide merges each pair as it is, uncommitted work included, within a time for each. It writes
// nothing to the repository. A pair that fails has no verdict, and with too old a git none has.
func (g Git) Collide(ctx context.Context, gitDir string, pairs []Pair, timeout time.Duration) (verdicts []Verdict, err error) {
	if len(pairs) == 0 {
		return nil, nil
	} else if can, _, err := g.CanTryMerges(ctx); !can {
		return nil, err
	}
	objects, err := os.MkdirTemp("", "director-objects")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(objects)
	info := filepath.Join(objects, "info")
	if err := cmp.Or(os.Mkdir(info, 0o700), os.WriteFile(filepath.Join(info, "alternates"), []byte(filepath.Join(gitDir, "objects")+"\n"), 0o600)); err != nil {
		return nil, err
	}
	c := collider{git: g, objects: objects, snapshots: map[fleet.WorktreeID]fleet.Commit{}}
	for _, pair := range pairs {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		merged, failure := c.compare(ctx, pair.A, pair.B)
		cancel()
		if err = cmp.Or(err, failure); failure == nil {
			for i, file := range merged.files {
				merged.files[i] = text.Line(quote(file))
			}
			verdicts = append(verdicts, Verdict{pair, merged.conflicted, merged.files})
		}
	}
	return verdicts, err
}

// collider compares worktrees, with a folder of its own for the objects that it makes.
type collider struct {
	git     Git
	objects string
	// snapshots has an empty commit for a worktree that could not be read.
	snapshots map[fleet.WorktreeID]fleet.Commit
}

func (c collider) in(w *fleet.Worktree) runner {
	return c.git.in(w.Path).with("GIT_OBJECT_DIRECTORY=" + c.objects)
}

func (c collider) snapshot(ctx context.Context, w *fleet.Worktree) (commit fleet.Commit, err error) {
	commit, tried := c.snapshots[w.ID]
	if own := gitDirOf(w.Path); !tried && own != "" {
		commit, err = c.in(w).snapshot(ctx, filepath.Join(own, "index"))
		c.snapshots[w.ID] = commit
	}
	if commit == "" {
		return "", cmp.Or(err, fmt.Errorf("git cannot read %s", w.Path))
	}
	return commit, nil
}

func (c collider) compare(ctx context.Context, a, b *fleet.Worktree) (trial, error) {
	ours, errOurs := c.snapshot(ctx, a)
	theirs, errTheirs := c.snapshot(ctx, b)
	if err := cmp.Or(errOurs, errTheirs); err != nil {
		return trial{}, err
	}
	r := c.in(a)
	merged, err := r.tryMerge(ctx, ours, theirs)
	if err != nil || !merged.conflicted || a.Base == branchRef(b.Branch) || b.Base == branchRef(a.Branch) {
		return merged, err
	}
	// The conflict may be with what one of them has from its base, or has landed there. It is theirs
	// only if it is still there once both have all of both bases.
	bases, err := r.takeIn(ctx, fleet.Commit(c.git.Base(ctx, a)), fleet.Commit(c.git.Base(ctx, b)))
	if err != nil {
		return trial{}, err
	}
	oursLater, errOurs := r.takeIn(ctx, ours, bases)
	theirsLater, errTheirs := r.takeIn(ctx, theirs, bases)
	if err := cmp.Or(errOurs, errTheirs); err != nil || oursLater == ours && theirsLater == theirs {
		return merged, err
	}
	later, err := r.tryMerge(ctx, oursLater, theirsLater)
	// The base may have renamed a file, so the names need not agree.
	if both := slices.DeleteFunc(merged.files, func(file string) bool { return !slices.Contains(later.files, file) }); len(both) > 0 {
		later.files = both
	}
	return later, err
}

// takeIn merges one commit into another, and leaves the markers of any conflict in the files.
func (r runner) takeIn(ctx context.Context, ours, theirs fleet.Commit) (fleet.Commit, error) {
	if ours == theirs || r.contains(ctx, string(ours), theirs) {
		return ours, nil
	}
	merged, err := r.tryMerge(ctx, ours, theirs)
	if err != nil {
		return "", err
	}
	return r.commitOn(ctx, merged.tree, ours, theirs)
}
