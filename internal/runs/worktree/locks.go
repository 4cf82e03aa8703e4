package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"director/internal/system/async"
)

// Turns has a lock for each repository. The zero value is ready.
type Turns struct{ locks sync.Map }

// Take waits for a repository's turn.
func (t *Turns) Take(gitDir string) (release func()) {
	entry, _ := t.locks.LoadOrStore(gitDir, new(sync.Mutex))
	mutex := entry.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}

// listTurns are for a repository's list of worktrees. Git fails on an entry that is half written.
var listTurns Turns

const (
	// indexLockMark starts each index.lock that Director makes.
	indexLockMark = "Director is "
	// indexLockTimeout outlasts the `git status` of an editor or a shell's prompt.
	indexLockTimeout = 2 * time.Second
	lockPollInterval = 20 * time.Millisecond
)

// errLocked means that another git is at work in a checkout.
var errLocked = errors.New("another git is at work there")

func indexLock(gitDir string) string { return filepath.Join(gitDir, "index.lock") }

// lockIndex takes git's own lock on a checkout, so that no git adds, commits or switches there.
// The lock's file says what Director is doing.
func lockIndex(ctx context.Context, gitDir, doing string) error {
	ctx, cancel := context.WithTimeout(ctx, indexLockTimeout)
	defer cancel()
	for {
		file, err := os.OpenFile(indexLock(gitDir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			_, err = file.WriteString(indexLockMark + doing + "\n")
			if err = errors.Join(err, file.Close()); err != nil {
				_ = os.Remove(file.Name())
			}
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		} else if !async.Sleep(ctx, lockPollInterval) {
			return fmt.Errorf("%w (%s exists)", errLocked, indexLock(gitDir))
		}
	}
}

func holdsIndex(gitDir, doing string) bool {
	return strings.HasPrefix(readSmall(indexLock(gitDir)), indexLockMark+doing)
}

// unlockIndex leaves a lock that is anyone else's.
func unlockIndex(gitDir, doing string) {
	if holdsIndex(gitDir, doing) {
		_ = os.Remove(indexLock(gitDir))
	}
}
