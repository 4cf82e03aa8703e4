package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"director/fleet"
)

// Checkout is a repository's working folder.
type Checkout struct {
	// Root is its top, and Within the path from there to the folder that was asked about.
	// The Root of a bare repository is the folder whose .git names it, or else the repository itself.
	Root, Within string
	// GitDir is the repository, which all of its checkouts share.
	GitDir string
	// index is empty where there are no files.
	index string
}

// Find returns the checkout that a folder is in.
func (g Git) Find(ctx context.Context, dir string) (Checkout, error) {
	if !isFolder(dir) || !filepath.IsAbs(dir) {
		return Checkout{}, fmt.Errorf("there is no folder %q", dir)
	}
	top := TopOf(dir)
	if top == "" {
		return Checkout{}, fmt.Errorf("%s is not in a git repository", dir)
	}
	// Where there are no files, git answers the first two questions and fails at the third.
	printed, err := g.in(dir).run(ctx, "rev-parse", "--path-format=absolute",
		"--is-inside-work-tree", "--git-common-dir", "--show-toplevel", "--show-prefix", "--git-path", "index")
	switch answers := strings.Split(printed, "\n"); {
	case len(answers) == 2 && answers[0] == "false":
		return Checkout{Root: top, GitDir: answers[1]}, nil
	case len(answers) == 5 && err == nil:
		return Checkout{GitDir: answers[1], Root: answers[2], Within: answers[3], index: answers[4]}, nil
	default:
		return Checkout{}, cmp.Or(err, fmt.Errorf("git cannot describe %q: it must be 2.31 or later, and the path one line", dir))
	}
}

// InRepository tells, without starting git, whether it is worth asking about a folder.
func InRepository(dir string) bool { return TopOf(dir) != "" }

// RepositoryAt names, without starting git, the repository that a folder is in. All of its worktrees have the same.
func RepositoryAt(dir string) string {
	top := TopOf(dir)
	if gitDir := gitDirOf(top); top != "" && gitDir != "" {
		if common := readSmall(filepath.Join(gitDir, "commondir")); common != "" {
			return fleet.RepositoryOf(Resolve(absoluteFrom(gitDir, common)))
		}
	}
	return top
}

// TopOf is the nearest folder that has a .git or is a bare repository, or nothing.
func TopOf(dir string) string {
	for dir = Resolve(dir); ; dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) || filepath.Base(dir) != ".git" && isRepository(dir) {
			return dir
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func isRepository(dir string) bool {
	return exists(filepath.Join(dir, "HEAD")) && isFolder(filepath.Join(dir, "objects")) && isFolder(filepath.Join(dir, "refs"))
}

// gitDirOf is where the .git at a folder's top says that its index and HEAD are, or nothing.
func gitDirOf(root string) string {
	dotGit := filepath.Join(root, ".git")
	if isRepository(dotGit) {
		return Resolve(dotGit)
	} else if path, found := strings.CutPrefix(readSmall(dotGit), "gitdir: "); found {
		return Resolve(absoluteFrom(root, path))
	}
	return ""
}

// entryOf is the folder in which git keeps a worktree's HEAD, index and submodules. It is empty if
// git has forgotten the worktree, or knows it by another path.
func entryOf(w *fleet.Worktree) string {
	for _, entry := range linkedEntries(w.GitDir) {
		if rootOf(entry) == Resolve(w.Path) {
			return entry
		}
	}
	return ""
}

// linkedEntries has the entry of each checkout of a repository but its main one.
func linkedEntries(gitDir string) []string { return children(filepath.Join(gitDir, "worktrees")) }

// rootOf is the folder that a linked worktree's entry is for.
func rootOf(entry string) string {
	return Resolve(absoluteFrom(entry, filepath.Dir(readSmall(filepath.Join(entry, "gitdir")))))
}

// near runs git in one of a repository's checkouts, whose attributes and sparse patterns then
// apply. If that is gone, it runs in the repository.
func (g Git) near(root, gitDir string) runner {
	if own := gitDirOf(root); exists(own) && (own == gitDir || filepath.Dir(own) == filepath.Join(gitDir, "worktrees")) {
		return g.in(root)
	}
	return g.repository(gitDir)
}

// readSmall is a file of git's own, less the last newline, or nothing.
func readSmall(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 64<<20 {
		return ""
	}
	data, _ := os.ReadFile(path)
	return strings.TrimRight(string(data), "\r\n")
}
