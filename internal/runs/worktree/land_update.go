package worktree

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"director/fleet"
)

// update brings a checkout, which comes first, and its submodules to new commits. It renames files
// and runs no filter, so it is quick and can always be undone. The checkout's index.lock holds it
// as JSON, from which it can be settled after a crash.
type update []*move

// move is one checkout's part in an update.
type move struct {
	Root, GitDir string
	From, To     fleet.Commit
	Files        []file
	// index is the one that the new index was made from.
	index []indexEntry
}

// file is one path that a move changes.
type file struct {
	// Path is bytes, as JSON would alter a name that is not UTF-8.
	Path []byte
	// WasFile means that From has a file there. To may have nothing there, or add a submodule.
	WasFile, Deleted, NewSubmodule bool
	// New is the file that comes, if one does, and old the one that was found clean.
	New, old stamp
}

func (f file) in(dir string) string { return filepath.Join(dir, string(f.Path)) }

// stamp tells whether a file has been written since. It is zero where there is none.
type stamp struct {
	Size, Modified int64
	Mode           fs.FileMode
}

func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// scratch is on the same disk as the checkout.
func (m *move) scratch() string {
	if within(m.Root, m.GitDir) {
		return filepath.Join(m.GitDir, "director-landing")
	}
	return filepath.Join(m.Root, ".director-landing")
}

func (m *move) newFiles() string { return filepath.Join(m.scratch(), "new") }
func (m *move) newIndex() string { return filepath.Join(m.GitDir, "director-landing-index") }

// swapMark exists once every file of an update is in place.
func (m *move) swapMark() string { return filepath.Join(m.GitDir, "director-landing-swapped") }

// oldFile is where a file waits that has been replaced.
func (m *move) oldFile(i int) string { return filepath.Join(m.scratch(), fmt.Sprint("old-", i)) }

const landing = "landing work here\n"

func (u update) lock(ctx context.Context) error {
	journal, err := json.Marshal(u)
	for _, m := range u {
		if err == nil {
			err = lockIndex(ctx, m.GitDir, landing+string(journal))
		}
	}
	return err
}

// swapFiles replaces nothing but the files that were found clean.
func (u update) swapFiles() error {
	for _, m := range u {
		for i, f := range m.Files {
			if !f.WasFile || f.old == (stamp{}) {
				continue
			} else if err := os.Rename(f.in(m.Root), m.oldFile(i)); err != nil {
				return err
			} else if stampOf(m.oldFile(i)) != f.old {
				return errChanged
			}
		}
		for _, f := range m.Files {
			var err error
			if f.NewSubmodule {
				err = makeFolders(m.Root, f.in(m.Root))
			} else if f.New != (stamp{}) {
				err = place(f.in(m.newFiles()), m.Root, f.in(m.Root))
			}
			if err != nil {
				return err
			}
		}
	}
	return os.WriteFile(u[0].swapMark(), nil, 0o666)
}

// place moves a file to a path within a checkout, unless another file is in the way.
func place(from, root, path string) error {
	if err := makeFolders(root, filepath.Dir(path)); err != nil {
		return err
	} else if !removeEmpty(path) {
		return inTheWay(path)
	}
	return os.Rename(from, path)
}

func inTheWay(path string) error {
	return fmt.Errorf("%s is not in git, and would be overwritten: move it away", path)
}

// makeFolders follows no link.
func makeFolders(root, dir string) error {
	if dir == root {
		return nil
	} else if err := makeFolders(root, filepath.Dir(dir)); err != nil {
		return err
	}
	if info, err := os.Lstat(dir); err != nil {
		return os.Mkdir(dir, 0o777)
	} else if !info.IsDir() {
		return inTheWay(dir)
	}
	return nil
}

// removeEmpty removes a folder that has only folders, and reports whether the path is free.
func removeEmpty(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || info.IsDir() && !slices.ContainsFunc(children(path), func(child string) bool { return !removeEmpty(child) }) && os.Remove(path) == nil
}

// settle ends an update, however far it got. It is completed if its files are in place and the
// checkout's HEAD has reached the new commit, and otherwise undone. It can itself be cut off, and run again.
func (g Git) settle(ctx context.Context, u update) (err error) {
	if len(u) == 0 {
		return nil
	}
	top := u[0]
	locked, swapped := holdsIndex(top.GitDir, landing), exists(top.swapMark())
	if locked && swapped && g.alone(top.GitDir).contains(ctx, "HEAD", top.To) {
		err = g.complete(ctx, u)
	} else if locked {
		_ = os.Remove(top.swapMark())
		err = u.undo()
	}
	if err != nil {
		return fmt.Errorf("%s is left half updated, until the next landing: %w", top.Root, err)
	}
	for _, m := range slices.Backward(u) {
		unlockIndex(m.GitDir, landing)
	}
	for _, m := range u {
		_ = m.clearScratch()
		if locked {
			// Renaming a file changes a time that git goes by.
			_ = g.checkout(m.Root, m.GitDir).do(ctx, "update-index", "-q", "--refresh")
		}
	}
	return nil
}

func (m *move) clearScratch() error {
	return errors.Join(deleteAll(m.scratch()), os.RemoveAll(m.newIndex()), os.RemoveAll(m.newIndex()+".lock"), os.RemoveAll(m.swapMark()))
}

func (g Git) complete(ctx context.Context, u update) error {
	for i, m := range u {
		r := g.alone(m.GitDir)
		if i == 0 {
			_ = r.do(ctx, "update-ref", "ORIG_HEAD", string(m.From))
		} else if err := r.do(ctx, "update-ref", "--no-deref", "-m", "checkout: moving to "+string(m.To), "HEAD", string(m.To)); err != nil {
			return err
		}
		if err := os.Rename(m.newIndex(), filepath.Join(m.GitDir, "index")); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, f := range m.Files {
			if f.Deleted {
				pruneFolders(m.Root, f.in(m.Root))
			}
		}
	}
	return nil
}

// undo leaves a file that the person has written meanwhile.
func (u update) undo() (err error) {
	for _, m := range u {
		for _, f := range m.Files {
			if f.New != (stamp{}) && !exists(f.in(m.newFiles())) && stampOf(f.in(m.Root)) == f.New {
				err = cmp.Or(err, os.Remove(f.in(m.Root)))
			}
		}
		for i, f := range m.Files {
			if exists(m.oldFile(i)) && stampOf(f.in(m.Root)) == (stamp{}) {
				err = cmp.Or(err, place(m.oldFile(i), m.Root, f.in(m.Root)))
			}
		}
		for _, f := range m.Files {
			if f.NewSubmodule || f.New != (stamp{}) && !exists(f.in(m.newFiles())) {
				pruneFolders(m.Root, f.in(m.Root))
			}
		}
	}
	return err
}

// pruneFolders removes a path and the folders above it, as far as they are empty folders or absent.
func pruneFolders(root, path string) {
	for path != root && (!exists(path) || syscall.Rmdir(path) == nil) {
		path = filepath.Dir(path)
	}
}

// settleLeftover settles the update of a process that was killed, if a checkout is locked by one.
func (g Git) settleLeftover(ctx context.Context, gitDir string) error {
	journal, found := strings.CutPrefix(readSmall(indexLock(gitDir)), indexLockMark+landing)
	if !found {
		return nil
	}
	var u update
	if json.Unmarshal([]byte(journal), &u) != nil {
		return os.Remove(indexLock(gitDir)) // It was killed before it had moved a file.
	}
	return g.settle(ctx, u)
}
