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
	r, root, base := g.in(wish.From.Root), wish.From.Root, cmp.Or(wish.Base, "HEAD")
	name := strings.TrimPrefix(slug(cmp.Or(wish.Name, wish.Branch))+"-"+string(wish.ID), "-")
	w := fleet.Worktree{
		ID: wish.ID, Origin: root, GitDir: wish.From.GitDir, Branch: cmp.Or(wish.Branch, "director/"+name),
		Path: filepath.Join(Resolve(filepath.Join(Resolve(wish.Under), repositoryName(wish.From.GitDir))), name),
	}
	// Git would take a tag of the same name first, and no work can land on that.
	if base != "HEAD" && r.tip(ctx, base) != "" {
		base = branchRef(base)
	}
	w.Start = r.commit(ctx, base)
	if w.Start == "" && wish.Base == "" {
		return w, fmt.Errorf("%s has no commit to make a worktree from: commit first", root)
	} else if w.Start == "" {
		return w, fmt.Errorf("%q names no commit in %s: give --base a branch, a tag or a commit", base, root)
	}
	if checked, err := r.run(ctx, "check-ref-format", "--branch", w.Branch); err != nil || checked != w.Branch {
		return w, fmt.Errorf("git does not allow %q as the name of a branch: choose another", w.Branch)
	}
	w.Base, _ = r.run(ctx, "rev-parse", "--symbolic-full-name", base)
	if !strings.HasPrefix(w.Base, "refs/") {
		w.Base = string(w.Start)
	}
	w.OwnBranch = r.tip(ctx, w.Branch) == ""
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

// repositoryName is that of the project, where its repository is in a folder such as .git or .bare.
func repositoryName(gitDir string) string {
	if strings.HasPrefix(filepath.Base(gitDir), ".") {
		gitDir = filepath.Dir(gitDir)
	}
	return cmp.Or(slug(filepath.Base(strings.TrimSuffix(gitDir, ".git"))), "repository")
}

// Make makes a worktree as planned, and like another checkout: as sparse, and with the same
// submodules. It returns the folders of those that the other could not supply. After an error, Remove clears up.
func (g Git) Make(ctx context.Context, w *fleet.Worktree, like string) (missing []string, err error) {
	args := []string{"worktree", "add", "--quiet", "--no-checkout"}
	switch {
	case w.Branch == "":
		args = append(args, "--detach", w.Path, string(w.Start))
	case w.OwnBranch:
		args = append(args, "--no-track", "-b", w.Branch, w.Path, string(w.Start))
	default:
		args = append(args, w.Path, w.Branch)
	}
	release := listTurns.Take(w.GitDir)
	err = g.near(like, w.GitDir).do(ctx, args...)
	release()
	// The rest of what `git worktree add` does is slow, and needs no turn.
	r := g.in(w.Path)
	if err == nil {
		err = r.do(ctx, "reset", "--quiet", "--hard", "--no-recurse-submodules")
	}
	if err != nil {
		return nil, err
	}
	if subs := g.submodules(ctx, w.Path); len(subs) > 0 && g.isBare(ctx, like) {
		for _, sub := range subs {
			missing = append(missing, filepath.Join(w.Path, sub.path))
		}
	} else {
		missing = g.cloneSubmodules(ctx, subs, w.Path, like)
	}
	// A hook knows a new worktree by the null commit.
	head := string(r.commit(ctx, "HEAD"))
	return missing, g.runHook(ctx, w.Path, "post-checkout", strings.Repeat("0", len(head)), head, "1")
}

// isBare reports whether a folder is the top of a repository that has no files there.
func (g Git) isBare(ctx context.Context, root string) bool {
	bare, _ := g.in(root).run(ctx, "rev-parse", "--is-bare-repository")
	return bare == "true"
}

// Folder is a path within a worktree, or its top if the commit has no such folder.
func Folder(w *fleet.Worktree, within string) string {
	if dir := filepath.Join(w.Path, within); exists(dir) {
		return dir
	}
	return w.Path
}
