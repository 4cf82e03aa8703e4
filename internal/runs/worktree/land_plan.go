package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
)

// change is one path that differs between two commits.
type change struct {
	path, fromMode, toMode string
	from, to               fleet.Commit
}

const absentMode = "000000"

func isFileMode(mode string) bool { return mode != absentMode && mode != gitlinkMode }

func (r runner) changes(ctx context.Context, from, to fleet.Commit) (changes []change, err error) {
	printed, err := r.run(ctx, "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none", string(from), string(to))
	for pair := range slices.Chunk(entries(printed), 2) {
		if facts := strings.Fields(pair[0][1:]); len(pair) == 2 && len(facts) == 5 {
			changes = append(changes, change{pair[1], facts[0], facts[1], fleet.Commit(facts[2]), fleet.Commit(facts[3])})
		}
	}
	return changes, err
}

// planUpdate writes the new files and index of a checkout, and of each submodule that moves with
// it, into scratch folders. After an error, what it returns must still be settled.
func (g Git) planUpdate(ctx context.Context, l Landing, root string) (update, error) {
	if g.in(root).tip(ctx, l.Worktree.Target()) != l.From {
		return nil, movedError(l.Worktree)
	}
	u := update{{Root: root, GitDir: gitDirOf(root), From: l.From, To: l.To}}
	for i := 0; i < len(u); i++ {
		move := u[i]
		changes, err := g.checkout(move.Root, move.GitDir).changes(ctx, move.From, move.To)
		if err == nil {
			err = g.stage(ctx, move, changes)
		}
		if err != nil {
			return u, err
		}
		for _, c := range changes {
			if sub := g.submoduleMove(ctx, l, root, filepath.Join(move.Root, c.path), c); sub != nil {
				u = append(u, sub)
			}
		}
	}
	return u, nil
}

// submoduleMove is nil unless a change is to a submodule that can follow it. One that cannot stays behind, as after `git merge`.
func (g Git) submoduleMove(ctx context.Context, l Landing, root, dir string, c change) *move {
	if c.fromMode != gitlinkMode || c.toMode != gitlinkMode {
		return nil
	}
	gitDir, authors := gitDirOf(dir), gitDirOf(filepath.Join(l.Worktree.Path, relative(root, dir)))
	if !exists(gitDir) || g.alone(gitDir).commit(ctx, "HEAD") != c.from {
		return nil
	}
	if exists(authors) && g.copyCommits(ctx, authors, gitDir, c.to) == nil || g.alone(gitDir).commit(ctx, string(c.to)) != "" {
		return &move{Root: dir, GitDir: gitDir, From: c.from, To: c.to}
	}
	return nil
}

// inCheckout goes before a filter's command, which may be a script of the checkout or read its settings there.
const inCheckout = `cd "$DIRECTOR_CHECKOUT" && export GIT_WORK_TREE="$PWD" || exit; `

// stage has git check the changes out into an empty folder. So git applies the filters, the line
// endings and the sparse patterns, and whatever fails there has touched nothing.
func (g Git) stage(ctx context.Context, m *move, changes []change) (err error) {
	r := g.checkout(m.Root, m.GitDir)
	for _, c := range changes {
		m.Files = append(m.Files, file{
			Path: []byte(c.path), WasFile: isFileMode(c.fromMode), Deleted: c.toMode == absentMode,
			NewSubmodule: c.toMode == gitlinkMode && c.fromMode != gitlinkMode,
		})
	}
	if m.index, err = r.index(ctx); err == nil {
		err = g.checkMove(ctx, m)
	}
	if err == nil {
		err = cmp.Or(m.clearScratch(), os.MkdirAll(m.newFiles(), 0o777), os.WriteFile(filepath.Join(m.scratch(), ".gitignore"), []byte("*\n"), 0o666))
	}
	if err == nil {
		err = copyIndex(filepath.Join(m.GitDir, "index"), m.newIndex())
	}
	if err != nil {
		return err
	}
	aside := g.checkout(m.newFiles(), m.GitDir).with("GIT_INDEX_FILE="+m.newIndex(), "DIRECTOR_CHECKOUT="+m.Root)
	for _, s := range r.settings(ctx, "--get-regexp", `^filter\..*\.(smudge|clean|process)$`) {
		if s.value != "" {
			s.value = inCheckout + s.value
		}
		aside = aside.setting(s.key, s.value)
	}
	if err := aside.do(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", string(m.From), string(m.To)); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), inCheckout, ""))
	}
	for i, c := range changes {
		if isFileMode(c.toMode) {
			m.Files[i].New = stampOf(filepath.Join(m.newFiles(), c.path))
		}
	}
	return nil
}

// checkMove refuses a checkout that has work of the person's, and notes how each file is that will be replaced.
func (g Git) checkMove(ctx context.Context, m *move) error {
	r := g.checkout(m.Root, m.GitDir)
	replaced := map[string]bool{}
	for i, f := range m.Files {
		m.Files[i].old, replaced[string(f.Path)] = stampOf(f.in(m.Root)), true
	}
	if err := g.checkIdle(ctx, m.Root); err != nil {
		return err
	}
	index, err := r.index(ctx)
	if err != nil {
		return err
	} else if r.commit(ctx, "HEAD") != m.From || !slices.Equal(index, m.index) {
		return errChanged
	}
	hidden, err := r.hiddenEdits(ctx, slices.DeleteFunc(index, func(e indexEntry) bool { return !replaced[e.path] }))
	if len(hidden) > 0 {
		return fmt.Errorf("the target is dirty, as %s has edits that git is told not to see (%s): commit or move them", m.Root, some(hidden))
	}
	return err
}
