package reviews

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/system/smallfile"
)

const (
	maxFileSize = 64 << 20
	// keptFor is how long notes last untouched. Nothing tells a dashboard that a session was removed while it was closed.
	keptFor = 90 * 24 * time.Hour
)

// Folder has a file of notes for each session.
type Folder string

func (f Folder) file(id fleet.SessionID) string {
	return filepath.Join(string(f), url.PathEscape(string(id))+".json")
}

// Load returns empty notes for a session that has none, or none that can be read.
func (f Folder) Load(id fleet.SessionID) (n Notes) {
	if data, err := smallfile.Read(f.file(id), maxFileSize); err != nil || json.Unmarshal(data, &n) != nil {
		return Notes{}
	}
	return n
}

// Inherit gives a session the notes of the one that it succeeded, unless it has its own.
func (f Folder) Inherit(id, from fleet.SessionID) {
	if _, err := os.Stat(f.file(id)); errors.Is(err, fs.ErrNotExist) {
		_ = os.Rename(f.file(from), f.file(id)) // Most have none.
	}
}

// Change alters a session's notes under a lock, so that two dashboards lose none of each other's comments.
func (f Folder) Change(id fleet.SessionID, change func(*Notes)) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	lock, err := os.Open(string(f))
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	n := f.Load(id)
	change(&n)
	data, err := json.Marshal(n)
	if err != nil {
		return err
	}
	defer f.prune()
	return smallfile.Replace(f.file(id), data)
}

func (f Folder) prune() {
	files, _ := os.ReadDir(string(f)) // The next change tries again.
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(string(f), file.Name()))
		}
	}
}
