package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"director/fleet"
	"director/internal/api"
)

// addFolder looks at all that is uncommitted in a worktree.
func (s *Survey) addFolder(ctx context.Context, w *fleet.Worktree) error {
	switch {
	case !exists(w.Path) && s.entry == "":
		return nil
	case !exists(w.Path):
		return s.addStaged(ctx)
	case s.entry == "":
		return cmp.Or(s.addNested(ctx, filepath.Join(w.GitDir, "worktrees", filepath.Base(w.Path))), errors.New("git no longer knows it as a worktree of "+w.GitDir))
	}
	edited, err := s.git.editedCopies(ctx, w, s.entry)
	s.loseAny(api.LossChanges, "edits to files of worktrees.copy", edited)
	return cmp.Or(s.addCheckout(ctx, s.entry), err)
}

// addStaged is for a worktree whose folder is gone, but whose index may still have work.
func (s *Survey) addStaged(ctx context.Context) error {
	if !exists(filepath.Join(s.entry, "index")) {
		return nil
	}
	printed, err := s.git.alone(s.entry).run(ctx, "diff-index", "--cached", "--name-only", "-z", "HEAD", "--")
	s.loseAny(api.LossChanges, "uncommitted changes", entries(printed))
	return err
}

// addCheckout looks at the checkout at the survey's root, with all that is nested in it.
func (s *Survey) addCheckout(ctx context.Context, gitDir string) error {
	return cmp.Or(s.addNested(ctx, gitDir), s.addFiles(ctx, s.root, gitDir))
}

// addFiles looks at one checkout's own files. No setting of the user's may hide any.
func (s *Survey) addFiles(ctx context.Context, root, gitDir string) error {
	r := s.git.checkout(root, gitDir)
	if operation := operationIn(gitDir); operation != "" && root == s.root {
		s.lose(api.LossOperation, operation+" in progress")
	} else if operation != "" {
		s.lose(api.LossOperation, operation+" in progress", relative(s.root, root))
	}
	index, indexErr := r.index(ctx)
	hidden, hiddenErr := r.hiddenEdits(ctx, index)
	found, err := r.status(ctx, "--untracked-files=normal", "--ignored=matching", "--ignore-submodules=dirty")
	for _, e := range index {
		// Git does not look into the folder of a submodule that is not checked out.
		if dir := filepath.Join(root, e.path); e.mode == gitlinkMode && gitDirOf(dir) == "" && len(children(dir)) > 0 {
			found.untracked = append(found.untracked, e.path+"/")
		}
	}
	fromTop := func(paths []string) (full []string) {
		for _, path := range paths {
			if !slices.Contains(s.foreign, filepath.Join(root, path)) {
				full = append(full, relative(s.root, root+"/"+path))
			}
		}
		return full
	}
	s.loseAny(api.LossChanges, "uncommitted changes", fromTop(slices.Compact(slices.Sorted(slices.Values(append(found.changed, hidden...))))))
	s.loseAny(api.LossUntracked, "untracked files", fromTop(found.untracked))
	s.ignored = append(s.ignored, fromTop(found.ignored)...)
	return cmp.Or(err, indexErr, hiddenErr)
}

// addNested goes through every folder, ignored or not, to find the submodules and any other repository.
func (s *Survey) addNested(ctx context.Context, gitDir string) (failure error) {
	var names []string
	_ = filepath.WalkDir(s.root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			failure = cmp.Or(failure, err)
			return nil
		} else if entry.Name() == ".git" {
			return filepath.SkipDir
		}
		own := gitDirOf(dir)
		switch {
		case own == gitDir || own == "" && !isRepository(dir):
			return nil
		case within(filepath.Join(gitDir, "modules"), own) && isRepository(own):
			s.submodulePaths[own] = relative(s.root, dir)
			failure = cmp.Or(failure, s.addFiles(ctx, dir, own))
			return nil
		case s.git.isForeign(ctx, dir, own):
			s.foreign, names = append(s.foreign, dir), append(names, cmp.Or(relative(s.root, dir), "."))
		case own != "" && !exists(own):
			return nil
		}
		return filepath.SkipDir
	})
	s.loseAny(api.LossCheckout, "checkouts that Director did not make", names)
	return failure
}

// isForeign reports whether a nested repository must stay. Its gitDir is empty if it is bare. A
// clone with nothing of its own, as build tools make, is no more than its files.
func (g Git) isForeign(ctx context.Context, dir, gitDir string) bool {
	switch {
	case gitDir == "":
		tracked, _ := g.in(filepath.Dir(dir)).run(ctx, "ls-files", "--", ":(literal)"+filepath.Base(dir)+"/HEAD")
		return tracked == "" && g.hasOwnWork(ctx, "", dir)
	case !exists(gitDir):
		// This is a linked worktree whose repository has moved, or else only a stray file.
		return filepath.Base(filepath.Dir(gitDir)) == "worktrees"
	default:
		return !within(dir, gitDir) || g.hasOwnWork(ctx, dir, gitDir)
	}
}

// hasOwnWork reports whether anything would be lost with a whole repository. The root is empty for a bare one.
func (g Git) hasOwnWork(ctx context.Context, root, gitDir string) bool {
	for _, repository := range append(submoduleRepositories(gitDir), gitDir) {
		if _, all, err := g.ownCommits(ctx, repository); err != nil || len(all) > 0 || len(linkedEntries(repository)) > 0 {
			return true
		}
	}
	inner := &Survey{git: g, root: root, submodulePaths: map[string]string{}}
	return root != "" && (inner.addCheckout(ctx, gitDir) != nil || len(inner.Losses) > 0)
}
