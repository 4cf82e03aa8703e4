package worktree

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Resolve names a folder as git does, without links.
func Resolve(dir string) string {
	resolved, _ := filepath.EvalSymlinks(dir)
	return cmp.Or(resolved, dir)
}

// absoluteFrom completes a path that may be relative to a folder.
func absoluteFrom(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// within reports whether a path is a folder, or is inside it.
func within(dir, path string) bool { return strings.HasPrefix(path+"/", dir+"/") }

// relative is the way from a folder to a path that is within it.
func relative(dir, path string) string { return strings.TrimPrefix(path[len(dir):], "/") }

// children is the paths of what a folder holds.
func children(dir string) (paths []string) {
	found, _ := os.ReadDir(dir)
	for _, entry := range found {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}
