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

	"director/fleet"
)

// submodule is one that a checkout's .gitmodules names.
type submodule struct{ name, path string }

// submodules leaves out those that a sparse checkout does.
func (g Git) submodules(ctx context.Context, root string) (found []submodule) {
	if !exists(filepath.Join(root, ".gitmodules")) {
		return nil
	}
	for _, s := range g.in(root).settings(ctx, "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`) {
		name := strings.TrimSuffix(strings.TrimPrefix(s.key, "submodule."), ".path")
		if dir := filepath.Join(root, s.value); filepath.IsLocal(s.value) && isFolder(dir) && Resolve(dir) == dir {
			found = append(found, submodule{name, s.value})
		}
	}
	return found
}

// cloneSubmodules fills a checkout's empty submodules from those of another checkout. That needs no
// network, and brings the commits that were never pushed. One that the other has left empty stays
// so. It returns the folders of those that the other could not supply.
func (g Git) cloneSubmodules(ctx context.Context, subs []submodule, root, from string) (missing []string) {
	for _, sub := range subs {
		dir, source := filepath.Join(root, sub.path), gitDirOf(filepath.Join(from, sub.path))
		if other := gitDirOf(from); other != "" && !exists(filepath.Join(from, sub.path)) {
			source = filepath.Join(other, "modules", sub.name) // It may have had the submodule on another branch.
		}
		pinned, err := g.in(root).run(ctx, "rev-parse", "--verify", "HEAD:"+sub.path)
		switch {
		case err != nil || source == "" || !isRepository(source) || len(children(dir)) > 0:
		case g.alone(source).commit(ctx, pinned) == "" || g.cloneSubmodule(ctx, root, sub, source) != nil:
			missing = append(missing, dir)
		default:
			missing = append(missing, g.cloneSubmodules(ctx, g.submodules(ctx, dir), dir, filepath.Join(from, sub.path))...)
		}
	}
	return missing
}

func (g Git) cloneSubmodule(ctx context.Context, root string, sub submodule, source string) (err error) {
	parent, dir := g.in(root).with("GIT_LITERAL_PATHSPECS=1"), filepath.Join(root, sub.path)
	key, gitDir := "submodule."+sub.name, filepath.Join(gitDirOf(root), "modules", sub.name)
	if !filepath.IsLocal(sub.name) || exists(gitDir) {
		return errors.New("the submodule has a repository already")
	}
	err = parent.local().setting(key+".url", source).setting(key+".active", "true").
		do(ctx, "submodule", "--quiet", "update", "--checkout", "--no-recommend-shallow", "--", sub.path)
	if err == nil {
		err = g.copyRemotes(ctx, dir, source)
	}
	if err == nil {
		return g.in(dir).do(ctx, "update-ref", startRef, "HEAD")
	}
	return errors.Join(err, os.RemoveAll(gitDir), os.RemoveAll(dir), os.Mkdir(dir, 0o777))
}

// copyRemotes gives a fresh clone its source's remotes and other settings, so that it pushes where that does.
func (g Git) copyRemotes(ctx context.Context, dir, source string) error {
	clone, original := g.in(dir), g.alone(source)
	remote, err := clone.run(ctx, "remote")
	if err == nil {
		err = clone.do(ctx, "remote", "remove", remote)
	}
	for _, s := range original.settings(ctx, "--local", "--list") {
		if section, _, _ := strings.Cut(s.key, "."); section != "core" && section != "extensions" {
			err = cmp.Or(err, clone.do(ctx, "config", "--add", "--", s.key, s.value))
		}
	}
	err = cmp.Or(err, clone.fetch(ctx, source, "+refs/remotes/*:refs/remotes/*"))
	heads, _ := original.run(ctx, "for-each-ref", "--format=%(refname) %(symref)", "refs/remotes/*/HEAD")
	for _, line := range lines(heads) {
		if pair := strings.Fields(line); len(pair) == 2 {
			err = cmp.Or(err, clone.do(ctx, "symbolic-ref", pair[0], pair[1]))
		}
	}
	return err
}

// local lets git read from another repository on this disk, and ask that for any commit.
func (r runner) local() runner {
	return r.setting("protocol.file.allow", "always").setting("protocol.version", "2")
}

func (r runner) fetch(ctx context.Context, gitDir string, what ...string) error {
	return r.local().do(ctx, slices.Concat([]string{
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--update-shallow",
		// The other's checkout may be gone, and git would try to enter it.
		"--upload-pack=GIT_WORK_TREE=. git upload-pack", gitDir,
	}, what)...)
}

// copyCommits copies commits to another repository, and gives them no ref. Git LFS keeps the large
// files of each repository apart, so those go along.
func (g Git) copyCommits(ctx context.Context, from, to string, commits ...fleet.Commit) error {
	var names []string
	for _, commit := range commits {
		names = append(names, string(commit))
	}
	if err := g.alone(to).fetch(ctx, from, names...); err != nil {
		return err
	}
	large := filepath.Join(from, "lfs", "objects")
	if !isFolder(large) {
		return nil
	}
	target, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer target.Close()
	return filepath.WalkDir(large, func(path string, _ fs.DirEntry, err error) error {
		return cmp.Or(err, copyFile(from, target, relative(from, path)))
	})
}

// submoduleRepositories finds those that git keeps in a git folder, at any depth.
func submoduleRepositories(gitDir string) (found []string) {
	for queue := children(filepath.Join(gitDir, "modules")); len(queue) > 0; queue = queue[1:] {
		if dir := queue[0]; isRepository(dir) {
			found = append(append(found, dir), submoduleRepositories(dir)...)
		} else if Resolve(dir) == dir {
			queue = append(queue, children(dir)...)
		}
	}
	return found
}

// counterparts are the repositories that the main checkout, and a worktree's origin, have for one
// of its submodules. The name is the repository's path within a git folder. The path of its
// checkout is empty if it has none.
func counterparts(w *fleet.Worktree, name, path string) []string {
	candidates := []string{filepath.Join(w.GitDir, name)}
	if path != "" {
		candidates = append(candidates, gitDirOf(filepath.Join(w.Origin, path)))
	}
	return slices.Compact(slices.DeleteFunc(candidates, func(dir string) bool { return dir == "" || !isRepository(dir) }))
}
