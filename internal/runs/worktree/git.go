// Package worktree makes every call to git: it makes and removes worktrees, measures changes and lands them.
//
// Looking changes nothing and takes no lock, so it never gets in the way of an agent's own git.
package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/text"
)

// Git runs git in a caller's environment, or if that is empty in this process's.
type Git struct{ Env []string }

// elsewhere is the variables that would point git at another repository than the folder's.
var elsewhere = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_LITERAL_PATHSPECS"}

func (g Git) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"}, args...)...)
	if len(g.Env) == 0 {
		g.Env = os.Environ()
	}
	cmd.Env = append(slices.DeleteFunc(slices.Clone(g.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(elsewhere, name)
	}), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	// Asked to end, git takes its locks away. What a hook leaves running is not waited for.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = time.Second
	return cmd
}

// run returns what git prints, less the last newline, even if it fails.
func (g Git) run(ctx context.Context, dir string, args ...string) (string, error) {
	return output(g.command(ctx, dir, args...))
}

func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	printed := strings.TrimSuffix(stdout.String(), "\n")
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return printed, nil
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("git is not installed")
	}
	complaint := strings.NewReplacer("fatal: ", "", "error: ", "").Replace(text.Line(stderr.String()))
	return printed, errors.New("git: " + text.Clip(cmp.Or(complaint, err.Error()), 400))
}

// entries splits what git prints under -z.
func entries(printed string) []string {
	return strings.FieldsFunc(printed, func(r rune) bool { return r == 0 })
}

// commit is what a revision names, or nothing.
func (g Git) commit(ctx context.Context, dir, revision string) fleet.Commit {
	if strings.HasPrefix(revision, "-") {
		return ""
	}
	name, err := g.run(ctx, dir, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
	if err != nil {
		return ""
	}
	return fleet.Commit(name)
}

// contains reports whether a commit is in a revision's history.
func (g Git) contains(ctx context.Context, dir, revision string, commit fleet.Commit) bool {
	_, err := g.run(ctx, dir, "merge-base", "--is-ancestor", string(commit), revision)
	return err == nil
}

func branchRef(branch string) string { return "refs/heads/" + branch }

// Checkout is a repository's working folder.
type Checkout struct {
	// Root is its top, and Within the path from there to the folder that was asked about.
	Root, Within string
	// GitDir is the repository, which all of its checkouts share.
	GitDir string
	index  string
}

// Find returns the checkout that a folder is in.
func (g Git) Find(ctx context.Context, dir string) (Checkout, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || !filepath.IsAbs(dir) {
		return Checkout{}, fmt.Errorf("there is no folder %q", dir)
	} else if !InRepository(dir) {
		return Checkout{}, fmt.Errorf("%s is not in a git repository", dir)
	}
	printed, err := g.run(ctx, dir, "rev-parse", "--path-format=absolute", "--show-toplevel", "--show-prefix", "--git-common-dir", "--git-path", "index")
	paths := strings.Split(printed, "\n")
	if err != nil || len(paths) != 4 {
		return Checkout{}, cmp.Or(err, fmt.Errorf("git cannot describe %q: it must be 2.31 or later, and the path one line", dir))
	}
	return Checkout{paths[0], paths[1], paths[2], paths[3]}, nil
}

// InRepository tells, without starting git, whether it is worth asking about a folder.
func InRepository(dir string) bool {
	for dir = Resolve(dir); ; dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return true
		} else if dir == filepath.Dir(dir) {
			return false
		}
	}
}

// Resolve names a folder as git does, without links.
func Resolve(dir string) string {
	resolved, _ := filepath.EvalSymlinks(dir)
	return cmp.Or(resolved, dir)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

var repositories sync.Map

// lock takes turns at a repository's list of worktrees. Git fails on an entry that is half written.
func lock(gitDir string) (unlock func()) {
	entry, _ := repositories.LoadOrStore(gitDir, new(sync.Mutex))
	mutex := entry.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}

// checkClean refuses a checkout that has uncommitted changes, and untracked files too if asked.
func (g Git) checkClean(ctx context.Context, dir string, untracked bool) error {
	mode := "--untracked-files=no"
	if untracked {
		mode = "--untracked-files=normal"
	}
	printed, err := g.run(ctx, dir, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=none", mode)
	if err != nil || printed == "" {
		return err
	}
	paths, what := entries(printed), "untracked files"
	for i, entry := range paths {
		paths[i] = entry[3:]
		if entry[0] != '?' {
			what = "uncommitted changes"
		}
	}
	return fmt.Errorf("%s has %s (%s)", dir, what, some(paths))
}

// some names the first few paths.
func some(paths []string) string {
	const few = 3
	if len(paths) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:few], ", "), len(paths)-few)
	}
	return strings.Join(paths, ", ")
}
