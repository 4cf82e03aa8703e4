package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"director/fleet"
	"director/internal/config"
	"director/internal/system/proc"
)

// Scratch is the folder of one try at a check. No other try ever uses it, so nothing that an
// earlier one has left running can touch it. It holds a checkout, and a file that names the repository.
type Scratch string

// scratchVariable marks every process that is started for a scratch.
const scratchVariable = "DIRECTOR_SCRATCH"

// checkGrace is how long a check has to end, once it is asked to.
const checkGrace = 2 * time.Second

// Scratches is those in a folder.
func Scratches(under string) (all []Scratch) {
	for _, dir := range children(under) {
		all = append(all, Scratch(dir))
	}
	return all
}

// name is that of the checkout, and so of git's entry for it.
func (s Scratch) name() string { return "landing-" + filepath.Base(string(s)) }

func (s Scratch) note() string { return filepath.Join(string(s), "repository") }

func (s Scratch) marker() string { return scratchVariable + "=" + string(s) }

// make checks a commit out with all that a new worktree of home would get. Submodules that home
// cannot supply come from the other checkouts.
func (s Scratch) make(ctx context.Context, g Git, l Landing, home string, settings []config.Worktrees) (*fleet.Worktree, error) {
	w := &fleet.Worktree{Path: filepath.Join(string(s), s.name()), Origin: home, GitDir: l.Worktree.GitDir, Start: l.To}
	if err := errors.Join(os.MkdirAll(string(s), 0o700), os.WriteFile(s.note(), []byte(w.GitDir), 0o600)); err != nil {
		return nil, err
	}
	missing, err := g.Make(ctx, w, home)
	if err != nil {
		return nil, err
	}
	for _, other := range []string{l.Worktree.Path, l.Worktree.Origin} {
		missing = append(missing, g.cloneSubmodules(ctx, g.submodules(ctx, w.Path), w.Path, other)...)
	}
	slices.Sort(missing)
	missing = slices.DeleteFunc(slices.Compact(missing), func(dir string) bool { return len(children(dir)) > 0 })
	return w, g.Furnish(ctx, w, Furnishing{Settings: settings, Submodules: missing})
}

// Clear ends all that was started for a scratch, and deletes whatever there is of it. Nobody's work is ever in one.
func (s Scratch) Clear(ctx context.Context) error {
	err := proc.Tree{Markers: []string{s.marker()}, Spare: []int{os.Getpid()}}.End(context.WithoutCancel(ctx), checkGrace)
	gitDir := readSmall(s.note())
	// A git that outlived its daemon may have made the checkout after the note was cleared away.
	if entry := gitDirOf(filepath.Join(string(s), s.name())); gitDir == "" && entry != "" {
		gitDir = filepath.Dir(filepath.Dir(entry))
	}
	if filepath.IsAbs(gitDir) {
		release := listTurns.Take(gitDir)
		err = errors.Join(err, deleteAll(filepath.Join(gitDir, "worktrees", s.name())))
		release()
	}
	return errors.Join(err, deleteAll(string(s)))
}
