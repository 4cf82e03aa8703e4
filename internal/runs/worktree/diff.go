package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"director/fleet"
	"director/internal/api"
)

const (
	// maxFile is the largest file whose lines are compared.
	maxFile  = 1 << 20
	maxPatch = 2 << 20
	// maxListed is how many files a diff names. It counts them all.
	maxListed = 2000
	// maxPicked is how many changed files are named to git, which spares it a second look at all the others.
	maxPicked = 50
)

// Diff compares a checkout, untracked files included, with where it forked from a base: a
// revision, or empty for its own HEAD. A commit, if given, is compared in place of the checkout's
// files. The patch is made only if asked for.
func (g Git) Diff(ctx context.Context, dir string, req api.ChangesRequest, withPatch bool) (api.Changes, error) {
	checkout, err := g.Find(ctx, dir)
	if err != nil {
		return api.Changes{}, err
	} else if checkout.index == "" {
		return api.Changes{}, fmt.Errorf("%s is in a repository, but in none of its checkouts", dir)
	}
	c := comparison{runner: g.in(checkout.Root), withPatch: withPatch, changes: api.Changes{Files: []api.FileChange{}}}
	if req.Commit != "" {
		if c.of = c.commit(ctx, req.Commit); c.of == "" {
			return api.Changes{}, fmt.Errorf("%q names no commit in %s", req.Commit, c.dir)
		}
	}
	if c.changes.Commit, err = c.forkPoint(ctx, req.Base); err != nil {
		return api.Changes{}, err
	}
	if c.changes.Branch = c.of.Short(); c.of == "" {
		c.changes.Branch, _ = c.run(ctx, "branch", "--show-current")
	}
	if c.changes.Branch == "" {
		c.changes.Branch = c.commit(ctx, "HEAD").Short()
	}
	if req.Since != "" {
		if err = c.mark(ctx, checkout.index); err == nil {
			err = c.since(ctx, req.Since, req.Base != "")
		}
		if err != nil {
			return api.Changes{}, err
		}
	} else if req.Mark {
		// The diff is of use without one, as in a repository that cannot be written to.
		_ = c.mark(ctx, checkout.index)
	}
	scratch, err := os.MkdirTemp("", "director-diff")
	if err != nil {
		return api.Changes{}, err
	}
	defer os.RemoveAll(scratch)
	c.indexCopy = filepath.Join(scratch, "index")
	// Finding the copy locked, git does not look at every file again to refresh what is thrown away.
	if err = cmp.Or(copyIndex(checkout.index, c.indexCopy), os.WriteFile(c.indexCopy+".lock", nil, 0o600)); err == nil {
		err = c.tracked(ctx)
	}
	if err == nil && c.of == "" {
		err = c.untracked(ctx)
	}
	if ctx.Err() != nil {
		err = fmt.Errorf("git takes too long to compare %s", c.dir)
	}
	c.changes.Patch = c.patch.String()
	return c.changes, err
}

// Base is what a worktree is compared with: its base, or where it started if that has been deleted.
func (g Git) Base(ctx context.Context, w *fleet.Worktree) string {
	return string(cmp.Or(g.repository(w.GitDir).commit(ctx, w.Base), w.Start))
}

// forkPoint is the commit to compare with, or the empty tree before the first commit.
func (c *comparison) forkPoint(ctx context.Context, base string) (string, error) {
	if base == "" && c.of == "" {
		if head := c.commit(ctx, "HEAD"); head != "" {
			return string(head), nil
		}
		return c.run(ctx, "hash-object", "-t", "tree", os.DevNull)
	}
	commit := c.commit(ctx, cmp.Or(base, "HEAD"))
	if commit == "" {
		return "", fmt.Errorf("%q names no commit in %s", cmp.Or(base, "HEAD"), c.dir)
	}
	fork, _ := c.run(ctx, "merge-base", string(commit), cmp.Or(string(c.of), "HEAD"))
	return cmp.Or(fork, string(commit)), nil
}

// copyIndex is for git diff, which would otherwise lock the index to refresh it. Git tells by the
// index's own time which entries to doubt.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, err := os.ReadFile(from)
	if err != nil || info == nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// comparison is a diff while it is made.
type comparison struct {
	runner
	// of is the commit that is compared, or empty for the checkout's files.
	of        fleet.Commit
	indexCopy string
	withPatch bool
	changes   api.Changes
	patch     strings.Builder
}

func (c *comparison) diff(ctx context.Context, args ...string) *exec.Cmd {
	if c.of != "" {
		args = append([]string{string(c.of), "--ignore-submodules=none"}, args...)
	}
	cmd := c.command(ctx, append([]string{
		"-c", "core.bigFileThreshold=" + strconv.Itoa(maxFile), "-c", "core.splitIndex=false", "-c", "diff.autoRefreshIndex=true",
		"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--submodule=short", "--find-renames", "-l200", "--src-prefix=a/", "--dst-prefix=b/", c.changes.Commit,
	}, args...)...)
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+c.indexCopy)
	return cmd
}

func (c *comparison) add(file api.FileChange) {
	c.changes.FilesChanged++
	c.changes.Added += file.Added
	c.changes.Removed += file.Removed
	if len(c.changes.Files) < maxListed {
		c.changes.Files = append(c.changes.Files, file)
	} else {
		c.changes.Truncated = true
	}
}

// write adds whole lines to the patch, as far as they fit.
func (c *comparison) write(lines string) {
	if room := maxPatch - c.patch.Len(); c.withPatch && len(lines) > room {
		c.patch.WriteString(lines[:strings.LastIndexByte(lines[:room], '\n')+1])
		c.changes.Truncated, c.withPatch = true, false
	} else if c.withPatch {
		c.patch.WriteString(lines)
	}
}

func (c *comparison) tracked(ctx context.Context) error {
	pathspecs, err := c.setLargeAside(ctx)
	if err != nil || pathspecs == nil {
		return err
	}
	printed, err := output("git", c.diff(ctx, append([]string{"--numstat", "-z"}, pathspecs...)...))
	if err != nil {
		return err
	}
	for rest := entries(printed); len(rest) > 0; rest = rest[1:] {
		fields := strings.SplitN(rest[0], "\t", 3)
		file := api.FileChange{Path: fields[2], Binary: fields[0] == "-"}
		if file.Path == "" {
			file.Was, file.Path, rest = rest[1], rest[2], rest[2:]
		}
		file.Added, _ = strconv.Atoi(fields[0])
		file.Removed, _ = strconv.Atoi(fields[1])
		c.add(file)
	}
	if !c.withPatch {
		return nil
	}
	return c.readPatch(ctx, pathspecs)
}

// setLargeAside only names the large files that have changed, of which git would read every byte.
// It returns the arguments that pick the rest, or nil if nothing has changed.
func (c *comparison) setLargeAside(ctx context.Context) ([]string, error) {
	printed, err := output("git", c.diff(ctx, "--name-only", "--no-renames", "-z", "--"))
	if err != nil || printed == "" {
		return nil, err
	}
	changed, pathspecs := entries(printed), []string{"--", "."}
	if len(changed) <= maxPicked {
		pathspecs = pathspecs[:1]
		for _, path := range changed {
			pathspecs = append(pathspecs, ":(literal)"+path)
		}
	}
	for _, path := range changed {
		if c.of == "" && c.isLarge(path) && len(pathspecs) < maxListed {
			pathspecs = append(pathspecs, ":(exclude,literal)"+path)
			c.add(api.FileChange{Path: path, Binary: true})
			c.write(header(path) + tooLarge)
		}
	}
	return pathspecs, nil
}

func (c *comparison) isLarge(path string) bool {
	info, err := os.Lstat(filepath.Join(c.dir, path))
	return err == nil && info.Size() > maxFile
}

// readPatch stops git once the patch is full.
func (c *comparison) readPatch(ctx context.Context, pathspecs []string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := c.diff(ctx, pathspecs...)
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	patch, _ := io.ReadAll(io.LimitReader(pipe, maxPatch+1))
	c.write(string(patch))
	if !c.withPatch {
		stop()
	}
	if err := cmd.Wait(); err != nil && c.withPatch {
		return fmt.Errorf("git diff: %w", err)
	}
	return nil
}
