package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/api"
	"director/internal/terminals/setup"
)

const removing = "removing this worktree"

// Removal says how a worktree is to be removed.
type Removal struct {
	// Force gives up whatever the survey finds.
	Force bool
	// KeepBranch keeps even a branch that Director made, and that is merged.
	KeepBranch bool
}

// CheckRemove says what would be lost with a worktree, as an error.
func (g Git) CheckRemove(ctx context.Context, w *fleet.Worktree) error {
	return g.Survey(ctx, w, true).refusal()
}

// Remove deletes whatever there is of a worktree, and its branch if Director made that and it is
// merged. It surveys the worktree under git's own lock. Even with force it loses no commit, and
// deletes no other checkout.
func (g Git) Remove(ctx context.Context, w *fleet.Worktree, how Removal) (api.Removal, error) {
	if entry := entryOf(w); entry != "" {
		unlockIndex(entry, removing) // A removal that was cut off has left it.
		// A full disk allows no lock, and is a reason to remove worktrees.
		if err := lockIndex(ctx, entry, removing); errors.Is(err, errLocked) && !how.Force {
			return api.Removal{}, err
		}
		defer unlockIndex(entry, removing)
	}
	s := g.Survey(ctx, w, how.KeepBranch)
	if err := s.refusal(); err != nil && !how.Force {
		return api.Removal{}, err
	}
	done := api.NewRemoval()
	done.GivenUp = slices.DeleteFunc(append(done.GivenUp, s.Losses...), func(l api.Loss) bool { return l.Kind == api.LossCheckout })
	for _, strays := range s.strays {
		refs, err := g.keep(ctx, strays, "refs/director/kept/"+filepath.Base(w.Path)+"/")
		if err != nil {
			return api.Removal{}, fmt.Errorf("its commits cannot be kept (%w)", err)
		}
		for _, ref := range refs {
			done.Kept = append(done.Kept, api.Kept{Kind: api.KeptRef, Name: ref, Repository: strays.to})
		}
	}
	for _, dir := range s.foreign {
		done.Kept = append(done.Kept, api.Kept{Kind: api.KeptCheckout, Name: dir})
	}
	if err := g.takeAway(ctx, w, s); err != nil {
		return api.Removal{}, err
	}
	if deleteAll(trashOf(w)) != nil {
		done.Kept = append(done.Kept, api.Kept{Kind: api.KeptFolder, Name: trashOf(w)})
	}
	if w.OwnBranch && g.repository(w.GitDir).tip(ctx, w.Branch) != "" {
		done.Kept = append(done.Kept, api.Kept{Kind: api.KeptBranch, Name: w.Branch, Repository: w.GitDir})
	}
	return done, nil
}

// trashOf is where a worktree's folder goes in one step, so that none is ever left half deleted.
func trashOf(w *fleet.Worktree) string { return w.Path + ".removed" }

// takeAway takes the folder away, and has git forget the worktree.
func (g Git) takeAway(ctx context.Context, w *fleet.Worktree, s *Survey) (err error) {
	if len(s.foreign) > 0 {
		err = deleteExcept(w.Path, s.foreign)
	} else if exists(w.Path) {
		err = os.Rename(w.Path, trashOf(w))
	}
	if err != nil {
		return err
	}
	_ = os.RemoveAll(setup.Folder(w))
	defer listTurns.Take(w.GitDir)()
	_ = os.RemoveAll(s.entry) // If any of it stays, `git worktree prune` sees to that.
	if r := g.repository(w.GitDir); s.branchTip != "" && r.tip(ctx, w.Branch) == s.branchTip {
		// This fails if the branch is checked out elsewhere.
		_ = r.do(ctx, "branch", "--quiet", "-D", w.Branch)
	}
	return nil
}

// Abandon takes away the lock of a removal that was cut off, and reports whether the folder had gone by then.
func Abandon(w *fleet.Worktree) (gone bool) {
	if entry := entryOf(w); entry != "" {
		unlockIndex(entry, removing)
	}
	return !exists(w.Path)
}

// IsCheckedOut reports whether the making of a worktree got as far as its files.
func IsCheckedOut(w *fleet.Worktree) bool {
	entry := entryOf(w)
	return entry != "" && exists(filepath.Join(entry, "index"))
}

// keep gives each commit a ref under a prefix, and returns the refs.
func (g Git) keep(ctx context.Context, s strays, prefix string) (refs []string, err error) {
	if len(s.commits) == 0 {
		return nil, nil
	}
	if !isRepository(s.to) {
		format, _ := g.alone(s.from).run(ctx, "rev-parse", "--show-object-format")
		err = g.in(s.from).do(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format, s.to)
	}
	if err == nil && s.from != s.to {
		err = g.copyCommits(ctx, s.from, s.to, s.commits...)
	}
	var updates strings.Builder
	for _, commit := range s.commits {
		refs = append(refs, prefix+commit.Short())
		fmt.Fprintf(&updates, "update %s %s\n", prefix+commit.Short(), commit)
	}
	if err == nil {
		_, err = g.alone(s.to).feed(ctx, updates.String(), "update-ref", "--stdin")
	}
	return refs, err
}

// deleteAll is os.RemoveAll that also deletes read-only folders, such as Go's module cache has.
func deleteAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

// deleteExcept deletes all but some folders, and the way to them.
func deleteExcept(path string, spared []string) (err error) {
	switch {
	case slices.Contains(spared, path):
	case slices.ContainsFunc(spared, func(dir string) bool { return within(path, dir) }):
		for _, child := range children(path) {
			err = cmp.Or(err, deleteExcept(child, spared))
		}
	default:
		err = deleteAll(path)
	}
	return err
}
