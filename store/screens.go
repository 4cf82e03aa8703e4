package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"

	"director/fleet"
)

// Last screens are large and never change, so each is a file beside the database. No backup then
// copies them again, and their space is free as soon as their session is removed.

func screenFolder(database string) string { return database + ".screens" }

// screenFile is named after the launch too, so that a restarted session has none.
func screenFile(database string, s *fleet.Session) string {
	return filepath.Join(screenFolder(database), fmt.Sprintf("%x-%x", s.ID, s.Process.Launch))
}

// withScreenFile does nothing for a session that is not stored.
func withScreenFile(tx *bolt.Tx, id fleet.SessionID, use func(path string) error) error {
	record := sessions.in(tx).Get([]byte(id))
	if record == nil {
		return nil
	}
	var s fleet.Session
	if err := json.Unmarshal(record, &s); err != nil {
		return fmt.Errorf("%w: session %q: %w", ErrDamaged, id, err)
	}
	return use(screenFile(tx.DB().Path(), &s))
}

func writeScreen(tx *bolt.Tx, id fleet.SessionID, screen []byte) error {
	return withScreenFile(tx, id, func(path string) error {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		return replaceFile(path, func(draft string) error { return os.WriteFile(draft, screen, 0o600) })
	})
}

// SaveScreen keeps the last screen of a session that has ended, until it is restarted or removed.
func (s *Store) SaveScreen(id fleet.SessionID, screen string) error {
	return s.db.View(func(tx *bolt.Tx) error { return writeScreen(tx, id, []byte(screen)) })
}

// Screen returns what SaveScreen kept, or nothing.
func (s *Store) Screen(id fleet.SessionID) (string, error) {
	var screen []byte
	err := s.db.View(func(tx *bolt.Tx) error {
		return withScreenFile(tx, id, func(path string) (err error) {
			screen, err = os.ReadFile(path)
			return err
		})
	})
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(screen), err
}

// dropScreens deletes the screens of the sessions that next has removed or restarted.
func (s *Store) dropScreens(next *fleet.Fleet) {
	for id, was := range s.saved.Sessions {
		if is := next.Sessions[id]; is == nil || is.Process.Launch != was.Process.Launch {
			_ = os.Remove(screenFile(s.path, was))
		}
	}
}

// sweepScreens deletes the files that a crash has left without a session.
func (s *Store) sweepScreens() {
	wanted := map[string]bool{}
	for _, session := range s.saved.Sessions {
		wanted[screenFile(s.path, session)] = true
	}
	files, _ := os.ReadDir(screenFolder(s.path))
	for _, file := range files {
		if path := filepath.Join(screenFolder(s.path), file.Name()); !wanted[path] {
			_ = os.Remove(path)
		}
	}
}
