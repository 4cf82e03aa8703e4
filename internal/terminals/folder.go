package terminals

import (
	"fmt"
	"path/filepath"

	"director/fleet"
)

// startFolder is where a launch will start. Its worktree is nil outside those that Director made.
type startFolder struct{ worktree *fleet.Worktree }

func findFolder(f *fleet.Fleet, dir string) startFolder {
	resolved, _ := filepath.EvalSymlinks(dir)
	return startFolder{f.WorktreeAt(resolved)}
}

// check is part of the change that starts a session. So a removal either finds the session live,
// or has closed the worktree before.
func (s startFolder) check(f *fleet.Fleet) error {
	if s.worktree == nil {
		return nil
	} else if now := f.Worktrees[s.worktree.ID]; now == nil || now.Removing {
		return fmt.Errorf("the worktree %s is being removed", s.worktree.Path)
	}
	return nil
}
