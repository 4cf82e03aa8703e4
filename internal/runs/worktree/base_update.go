package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"director/fleet"
	"director/internal/text"
)

// BaseMerge says how a base is to be brought into a worktree's branch.
type BaseMerge struct {
	// From is where the branch was before the first try, and Resumed means that this is a later one.
	From    fleet.Commit
	Resumed bool
	// LeaveConflict leaves a merge that has one in progress. It is otherwise undone.
	LeaveConflict bool
}

// BaseMerged is what became of a BaseMerge. With no lists, the files are as they were.
type BaseMerged struct {
	// Moved means that the branch has the base now, and did not before.
	Moved   bool
	Changed []string
	// Conflicts are the files that git could not merge, and Open means that its merge is still in progress.
	Conflicts []string
	Open      bool
	// InTheWay is uncommitted work, because of which nothing was tried.
	InTheWay []string
	// Stale are the submodules that could not follow.
	Stale []string
}

// BaseAndTip is the commits that an update would merge, or why there can be none.
func (g Git) BaseAndTip(ctx context.Context, w *fleet.Worktree) (base, tip fleet.Commit, err error) {
	r := g.repository(w.GitDir)
	switch base, tip = r.commit(ctx, w.Base), r.tip(ctx, w.Branch); {
	case entryOf(w) == "" || !exists(w.Path):
		err = fmt.Errorf("the worktree %s is gone", w.Path)
	case base == "":
		err = fmt.Errorf("its base %s is gone: make that again", w.BaseName())
	case tip == "":
		err = fmt.Errorf("its branch %s is gone: make that again", w.Branch)
	}
	return base, tip, err
}

// MergesCleanly reports whether a worktree's base has commits that its branch lacks, and no conflict with it.
func (g Git) MergesCleanly(ctx context.Context, w *fleet.Worktree) bool {
	base, tip, err := g.BaseAndTip(ctx, w)
	if err != nil || g.repository(w.GitDir).contains(ctx, string(tip), base) {
		return false
	}
	_, err = g.mergeTree(ctx, w, tip, base)
	return err == nil
}

// MergeBase runs the user's own `git merge` of its base in a worktree. With an error, nothing has changed.
// It takes turns with landings, and so waits for a git that an earlier daemon has left at work.
func (g Git) MergeBase(ctx context.Context, w *fleet.Worktree, how BaseMerge) (done BaseMerged, err error) {
	err = g.inLandingTurn(ctx, w.GitDir, func(g Git) error {
		if done, err = g.mergeBase(ctx, w, how); err != nil {
			return err
		}
		r := g.in(w.Path)
		if tip := r.tip(ctx, w.Branch); tip != how.From {
			changes, _ := r.changes(ctx, how.From, tip)
			done.Moved, done.Changed = true, pathsOf(changes)
		}
		if done.Moved || done.Open {
			done.Stale = g.followSubmodules(ctx, w.Path, w.Origin, how.From)
		}
		return nil
	})
	return done, err
}

func (g Git) mergeBase(ctx context.Context, w *fleet.Worktree, how BaseMerge) (done BaseMerged, err error) {
	base, tip, err := g.BaseAndTip(ctx, w)
	if err != nil {
		return done, err
	}
	r, entry := g.in(w.Path), entryOf(w)
	head, _ := r.run(ctx, "symbolic-ref", "--quiet", "HEAD")
	merging := r.commit(ctx, readSmall(filepath.Join(entry, "MERGE_HEAD")))
	switch operation := operationIn(entry); {
	case how.Resumed && merging != "" && r.contains(ctx, string(base), merging):
		err = errors.New("git could not commit the merge")
	case operation != "":
		return done, fmt.Errorf("its worktree has %s in progress: finish or abort that", operation)
	case head != branchRef(w.Branch):
		return done, fmt.Errorf("its worktree has left the branch %s: switch back to that", w.Branch)
	case r.contains(ctx, string(tip), base):
		return done, nil
	default:
		if done.InTheWay, err = r.inTheWay(ctx, tip, base); err != nil || len(done.InTheWay) > 0 {
			return done, err
		}
		// The flags overrule only the settings that would stash, stop short of a commit, or refuse one.
		err = r.outlast(ctx, "merge", "--quiet", "--no-edit", "--ff", "--commit", "--no-squash", "--no-autostash", "--no-rerere-autoupdate",
			"--no-overwrite-ignore", "-m", fmt.Sprintf("Merge branch '%s' into %s", w.BaseName(), w.Branch), string(base))
	}
	if ctx = context.WithoutCancel(ctx); r.contains(ctx, "HEAD", base) {
		return done, nil
	} else if operationIn(entry) == "" {
		return done, cmp.Or(err, errors.New("git made no merge"))
	}
	unmerged, _ := r.run(ctx, "diff-files", "--name-only", "--diff-filter=U", "-z")
	if done.Conflicts = slices.Compact(entries(unmerged)); len(done.Conflicts) > 0 {
		done.Open, err = how.LeaveConflict, nil
	}
	if !done.Open {
		// Git gives up only on an index that matches the files.
		_ = r.do(ctx, "update-index", "-q", "--refresh")
		err = errors.Join(err, r.do(ctx, "merge", "--abort"))
	}
	return done, err
}

// outlast is do for a git that must finish even if this process is killed. A pipe with no reader would end it.
func (r runner) outlast(ctx context.Context, args ...string) error {
	log, err := os.CreateTemp("", "director-git")
	if err != nil {
		return err
	}
	defer log.Close()
	_ = os.Remove(log.Name())
	cmd := r.command(ctx, args...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setsid: true}
	if err = cmd.Run(); err == nil {
		return nil
	}
	printed, _ := io.ReadAll(io.NewSectionReader(log, 0, 4096))
	complaint, _, _ := strings.Cut(string(printed), "Not committing merge")
	if complaint != string(printed) {
		complaint = "a hook refused the merge. " + complaint
	}
	return errors.New("git: " + text.Clip(cmp.Or(text.Line(complaint), err.Error()), 400))
}

func pathsOf(changes []change) (paths []string) {
	for _, c := range changes {
		paths = append(paths, c.path)
	}
	return paths
}
