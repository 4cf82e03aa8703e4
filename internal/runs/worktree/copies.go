package worktree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
)

// copiesRecord has the patterns of a worktree's copied files. Its time is when the worktree was ready.
func copiesRecord(entry string) string { return filepath.Join(entry, "director-copies") }

func (r runner) ignoredFiles(ctx context.Context, patterns []string) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}
	for _, pattern := range patterns {
		args = append(args, ":(glob)"+pattern)
	}
	printed, err := r.run(ctx, args...)
	return entries(printed), err
}

func (g Git) copyIgnored(ctx context.Context, w *fleet.Worktree, patterns []string) error {
	if gitDirOf(w.Origin) == "" || g.isBare(ctx, w.Origin) {
		return nil
	}
	names, err := g.in(w.Origin).ignoredFiles(ctx, patterns)
	if err != nil {
		return err
	}
	// No link that a commit holds may lead a copy out of the worktree.
	root, err := os.OpenRoot(w.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		if err := copyFile(w.Origin, root, name); err != nil {
			return err
		}
	}
	return os.WriteFile(copiesRecord(gitDirOf(w.Path)), []byte(strings.Join(patterns, "\x00")), 0o666)
}

// copyFile copies a file from one folder to the same place in another, unless that has one.
func copyFile(from string, to *os.Root, name string) error {
	path := filepath.Join(from, name)
	info, err := os.Lstat(path)
	if _, absent := to.Lstat(name); err != nil || info.IsDir() || absent == nil {
		return err
	}
	if err := to.MkdirAll(filepath.Dir(name), 0o777); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	if link, err := os.Readlink(path); err == nil {
		// One that leads out of the folder would lead nowhere from the other.
		if target := absoluteFrom(filepath.Dir(path), link); !within(from, target) {
			link = target
		}
		return to.Symlink(link, name)
	}
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	if err = errors.Join(err, copied.Close()); err != nil {
		_ = to.Remove(name)
	}
	return err
}

// editedCopies finds the ignored files that the user has called worth copying, and that have been
// written since the worktree was ready. One that equals its original is left out.
func (g Git) editedCopies(ctx context.Context, w *fleet.Worktree, entry string) ([]string, error) {
	ready, patterns := stampOf(copiesRecord(entry)), entries(readSmall(copiesRecord(entry)))
	if len(patterns) == 0 {
		return nil, nil
	}
	names, err := g.checkout(w.Path, entry).ignoredFiles(ctx, patterns)
	return slices.DeleteFunc(names, func(name string) bool {
		copied := stampOf(filepath.Join(w.Path, name))
		return copied.Modified <= ready.Modified || !copied.Mode.IsRegular() || sameContent(filepath.Join(w.Path, name), filepath.Join(w.Origin, name))
	}), err
}

func sameContent(a, b string) bool {
	digest := func(path string) []byte {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		file, err := os.Open(path)
		if err != nil {
			return nil
		}
		defer file.Close()
		hash := sha256.New()
		if _, err := io.Copy(hash, file); err != nil {
			return nil
		}
		return hash.Sum(nil)
	}
	ofA := digest(a)
	return ofA != nil && bytes.Equal(ofA, digest(b))
}
