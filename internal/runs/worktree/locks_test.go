package worktree

import (
	"errors"
	"io/fs"
	"os"
	"sync/atomic"
	"testing"
)

// What a reader can see at some moment is what a kill at that moment would leave.
func TestALockIsNeverThereWithoutItsMark(t *testing.T) {
	gitDir := t.TempDir()
	var done atomic.Bool
	unmarked := make(chan int)
	go func() {
		count := 0
		for !done.Load() {
			if content, err := os.ReadFile(indexLock(gitDir)); !errors.Is(err, fs.ErrNotExist) && string(content) != indexLockMark+removing+"\n" {
				count++
			}
		}
		unmarked <- count
	}()
	for range 1000 {
		if err := lockIndex(t.Context(), gitDir, removing); err != nil || !holdsIndex(gitDir, removing) {
			t.Errorf("the lock was not taken: %v", err)
			break
		}
		unlockIndex(gitDir, removing)
	}
	done.Store(true)
	if count := <-unmarked; count > 0 {
		t.Errorf("it was seen %d times without its mark", count)
	}
	if left, _ := os.ReadDir(gitDir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
