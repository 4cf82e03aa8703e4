// Package store keeps a fleet in bbolt. One process at a time can have it open.
package store

import (
	"errors"
	"fmt"
	"math"
	"os"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"director/fleet"
)

var (
	// ErrNewer is a database that a later Director wrote. It is left untouched.
	ErrNewer = errors.New("a newer Director wrote it, so upgrade Director to open it")
	// ErrDamaged is a database that cannot be read whole. Recover deals with it.
	ErrDamaged = errors.New("it is damaged")
)

const lockTimeout = 2 * time.Second

// Store is an open database. Save is for one goroutine at a time, and the rest for any.
type Store struct {
	path      string
	db        *bolt.DB
	saved     *fleet.Fleet
	backingUp sync.Mutex
}

// Open reads the fleet from a database, which it creates or migrates if it must.
func Open(path string) (*Store, *fleet.Fleet, error) {
	s, err := open(path, migrations)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	return s, s.saved.Clone(), nil
}

func open(path string, steps []migration) (*Store, error) {
	if err := inspect(path, len(steps)); err != nil {
		return nil, err
	}
	s := &Store{path: path}
	err := surviving(func() (err error) {
		if s.db, err = bolt.Open(path, 0o600, &bolt.Options{Timeout: lockTimeout}); err != nil {
			return err
		}
		if err := migrate(s.db, steps); err != nil {
			return err
		}
		return s.db.View(func(tx *bolt.Tx) (err error) {
			s.saved, err = load(tx)
			return err
		})
	})
	if err != nil && s.db != nil {
		_ = s.db.Close()
	}
	return s, err
}

// Save commits, in one transaction, the records in which f differs from what was last saved.
// If it fails, the database is as it was.
func (s *Store) Save(f *fleet.Fleet) error {
	writes, err := changes(s.saved, f)
	if err != nil {
		return err
	}
	if len(writes) > 0 {
		if err := s.commit(writes...); err != nil {
			return err
		}
	}
	s.saved = f.Clone()
	return nil
}

// write puts a value, or deletes the key if the value is nil.
type write struct {
	bucket bucket
	key    string
	value  []byte
}

func (s *Store) commit(writes ...write) error {
	return s.db.Update(func(tx *bolt.Tx) error {
		for _, w := range writes {
			if err := w.apply(w.bucket.in(tx)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w write) apply(b *bolt.Bucket) error {
	if w.value == nil {
		return b.Delete([]byte(w.key))
	}
	return b.Put([]byte(w.key), w.value)
}

// SaveScreen keeps the last screen of a session that has ended, until the session is removed.
func (s *Store) SaveScreen(id fleet.SessionID, screen string) error {
	return s.db.Update(func(tx *bolt.Tx) error {
		if sessions.in(tx).Get([]byte(id)) == nil {
			return nil
		}
		return screens.in(tx).Put([]byte(id), []byte(screen))
	})
}

// Screen returns what SaveScreen kept, or nothing.
func (s *Store) Screen(id fleet.SessionID) (screen string, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		screen = string(screens.in(tx).Get([]byte(id)))
		return nil
	})
	return screen, err
}

// Backup replaces the copy that Recover falls back on.
func (s *Store) Backup() error {
	s.backingUp.Lock()
	defer s.backingUp.Unlock()
	return backUp(s.db, backupPath(s.path))
}

func backUp(db *bolt.DB, path string) error {
	draft, err := os.OpenFile(path+".new", os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	err = surviving(func() error {
		return db.View(func(tx *bolt.Tx) error {
			_, err := tx.WriteTo(draft)
			return err
		})
	})
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	// Damage to an open database must not spread to the last sound copy.
	if err := inspect(draft.Name(), math.MaxInt); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Close lets another process open the database.
func (s *Store) Close() error { return s.db.Close() }
