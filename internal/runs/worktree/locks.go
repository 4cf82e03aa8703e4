package worktree

import (
	"context"
	"crypto/rand"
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
		if err := createWhole(indexLock(gitDir), indexLockMark+doing+"\n"); !errors.Is(err, fs.ErrExist) {
			return err
		} else if !async.Sleep(ctx, lockPollInterval) {
			return fmt.Errorf("%w (%s exists)", errLocked, indexLock(gitDir))
		}
	}
}

// createWhole makes a file appear with its content, unless it exists. A lock that a kill had left
// empty would pass for git's, and stay.
func createWhole(path, content string) error {
	draft := filepath.Join(filepath.Dir(path), "director-draft-"+rand.Text())
	if err := createNew(draft, content); err != nil {
		return err
	}
	defer os.Remove(draft)
	err := os.Link(draft, path)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return createNew(path, content) // Git also works on disks that have no links, such as exFAT.
	}
	return err
}

func createNew(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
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
