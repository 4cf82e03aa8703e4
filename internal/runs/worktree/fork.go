package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CopyChanges gives a new checkout what another has on top of the same commit: staged, unstaged
// and untracked, in its submodules too. Ignored files stay behind.
func (g Git) CopyChanges(ctx context.Context, from, to string) error {
	source, target := g.in(from), g.in(to)
	head := string(target.commit(ctx, "HEAD"))
	changed, err := source.run(ctx, "diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=all", head)
	if err != nil {
		return err
	}
	untracked, err := source.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err == nil {
		err = replaceFiles(from, to, slices.Concat(entries(changed), entries(untracked)))
	}
	for _, sub := range g.submodules(ctx, to) {
		err = cmp.Or(err, g.copySubmoduleChanges(ctx, filepath.Join(from, sub.path), filepath.Join(to, sub.path)))
	}
	return cmp.Or(err, copyStaging(ctx, source, target, head))
}

// replaceFiles removes all of the files first, since one may have become a folder.
func replaceFiles(from, to string, names []string) error {
	// No link that a commit holds may lead a copy out of the worktree.
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		_ = root.Remove(name)
		for dir := filepath.Dir(name); dir != "." && !isFolder(filepath.Join(from, dir)) && root.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	for _, name := range slices.Sorted(slices.Values(names)) {
		// Git names a nested repository as a folder, with a slash.
		if strings.HasSuffix(name, "/") {
			err = filepath.WalkDir(filepath.Join(from, name), func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.IsDir() {
					return root.MkdirAll(relative(from, path), 0o777)
				}
				return cmp.Or(err, copyFile(from, root, relative(from, path)))
			})
		} else if exists(filepath.Join(from, name)) {
			err = copyFile(from, root, name)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (g Git) copySubmoduleChanges(ctx context.Context, from, to string) error {
	if gitDirOf(from) == "" || gitDirOf(to) == "" {
		return nil
	}
	head := g.in(from).commit(ctx, "HEAD")
	if head != g.in(to).commit(ctx, "HEAD") {
		if err := cmp.Or(g.copyCommits(ctx, gitDirOf(from), gitDirOf(to), head), g.in(to).do(ctx, "checkout", "--quiet", "--detach", string(head))); err != nil {
			return err
		}
	}
	return g.CopyChanges(ctx, from, to)
}

// copyStaging leaves a conflict unstaged. The patch carries the content, which a submodule's clone lacks.
func copyStaging(ctx context.Context, source, target runner, head string) error {
	patch, err := source.run(ctx, "diff-index", "--cached", "--patch", "--binary", "--no-renames", "--ita-invisible-in-index", "--diff-filter=u", head)
	if err == nil && patch != "" {
		_, err = target.feed(ctx, patch+"\n", "apply", "--cached", "--whitespace=nowarn")
	}
	return err
}
