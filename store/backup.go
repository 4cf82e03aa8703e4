package store

import (
	"errors"
	"math"
	"os"

	bolt "go.etcd.io/bbolt"
)

func backupPath(path string) string { return path + ".backup" }

// Backup replaces the copy that Recover falls back on.
func (s *Store) Backup() error {
	s.backingUp.Lock()
	defer s.backingUp.Unlock()
	return copyRecords(s.db, backupPath(s.path))
}

// copyRecords writes a new database with the same records, and none of the free space.
func copyRecords(db *bolt.DB, path string) error {
	return replaceFile(path, func(draft string) error {
		copied, err := bolt.Open(draft, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true})
		if err != nil {
			return err
		}
		// Damage to an open database makes this fail, and so does not spread to the last sound copy.
		err = surviving(func() error { return bolt.Compact(copied, db, 0) })
		if err := errors.Join(err, copied.Close()); err != nil {
			return err
		}
		return inspect(draft, math.MaxInt)
	})
}

// replaceFile has write make a draft, which takes the file's place only once it is on disk.
func replaceFile(path string, write func(draft string) error) error {
	draft := path + ".new"
	_ = os.Remove(draft)
	defer os.Remove(draft)
	if err := write(draft); err != nil {
		return err
	}
	file, err := os.OpenFile(draft, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// worthShrinking is how much of a database must be free before it is rewritten.
const worthShrinking = 1 << 20

// shrink rewrites a database that has much free space, since bbolt never gives any back.
func (s *Store) shrink() (err error) {
	stats := s.db.Stats()
	// On a full disk the database serves as it is.
	if (stats.FreePageN+stats.PendingPageN)*s.db.Info().PageSize < worthShrinking || copyRecords(s.db, s.path) != nil {
		return nil
	}
	_ = s.db.Close()
	s.db, err = openFile(s.path)
	return err
}
