package worktree

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"director/fleet"
)

// Wish is a worktree that is asked for.
type Wish struct {
	ID   fleet.WorktreeID
	From Checkout
	// Under is the folder that Director keeps its worktrees in.
	Under string
	// Name, Branch and Base may be empty. A branch that exists is checked out as it is.
	Name, Branch, Base string
}

// Plan checks a wish and settles its details. It changes nothing.
func (g Git) Plan(ctx context.Context, wish Wish) (fleet.Worktree, error) {
	root, base := wish.From.Root, cmp.Or(wish.Base, "HEAD")
	name := strings.TrimPrefix(slug(cmp.Or(wish.Name, wish.Branch))+"-"+string(wish.ID), "-")
	w := fleet.Worktree{
		ID: wish.ID, Origin: root, GitDir: wish.From.GitDir,
		Path:   filepath.Join(wish.Under, repositoryName(wish.From.GitDir), name),
		Branch: cmp.Or(wish.Branch, "director/"+name), Start: g.commit(ctx, root, base),
	}
	if w.Start == "" && wish.Base == "" {
		return w, fmt.Errorf("%s has no commit to make a worktree from: commit first", root)
	} else if w.Start == "" {
		return w, fmt.Errorf("%q names no commit in %s: give --base a branch, a tag or a commit", base, root)
	}
	if checked, err := g.run(ctx, root, "check-ref-format", "--branch", w.Branch); err != nil || checked != w.Branch {
		return w, fmt.Errorf("git does not allow %q as the name of a branch: choose another", w.Branch)
	}
	w.Base, _ = g.run(ctx, root, "rev-parse", "--symbolic-full-name", base)
	if !strings.HasPrefix(w.Base, "refs/") {
		w.Base = string(w.Start)
	}
	w.OwnBranch = g.commit(ctx, root, branchRef(w.Branch)) == ""
	return w, nil
}

// Copy plans a reviewer's worktree: the author's as it is at a commit, on no branch.
func Copy(of *fleet.Worktree, id fleet.WorktreeID, at fleet.Commit) fleet.Worktree {
	return fleet.Worktree{
		ID: id, Path: filepath.Join(filepath.Dir(of.Path), "review-"+string(id)),
		Origin: of.Origin, GitDir: of.GitDir, Base: of.Base, Start: at, Scratch: true,
	}
}

var unfit = regexp.MustCompile(`[^a-z0-9]+`)

// slug is as much of a name as is safe in any path and any branch.
func slug(name string) string {
	name = unfit.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), 30)], "-")
}

func repositoryName(gitDir string) string {
	return cmp.Or(slug(filepath.Base(strings.TrimSuffix(gitDir, ".git"))), "repository")
}

// Make makes a worktree as planned. After an error, Discard clears up.
func (g Git) Make(ctx context.Context, w *fleet.Worktree) error {
	args := []string{"worktree", "add", "--quiet", "--no-checkout"}
	switch {
	case w.Branch == "":
		args = append(args, "--detach", w.Path, string(w.Start))
	case w.OwnBranch:
		args = append(args, "--no-track", "-b", w.Branch, w.Path, string(w.Start))
	default:
		args = append(args, w.Path, w.Branch)
	}
	unlock := lock(w.GitDir)
	_, err := g.run(ctx, w.GitDir, args...)
	unlock()
	if err == nil {
		// The slow part needs no turn.
		_, err = g.run(ctx, w.Path, "checkout", "--quiet", "--force", "--no-recurse-submodules")
	}
	return err
}

// Folder is a path within a worktree, or its top if the commit has no such folder.
func Folder(w *fleet.Worktree, within string) string {
	if dir := filepath.Join(w.Path, within); exists(dir) {
		return dir
	}
	return w.Path
}
