// Package store keeps a fleet in bbolt. One process at a time can have it open.
package store

import (
	"errors"
	"fmt"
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
		if s.db, err = openFile(path); err != nil {
			return err
		}
		if err := migrate(s.db, steps); err != nil {
			return err
		}
		if err := s.shrink(); err != nil {
			return err
		}
		return s.db.View(func(tx *bolt.Tx) (err error) {
			s.saved, err = load(tx)
			return err
		})
	})
	if err == nil {
		s.sweepScreens()
	} else if s.db != nil {
		_ = s.db.Close()
	}
	return s, err
}

func openFile(path string) (*bolt.DB, error) {
	return bolt.Open(path, 0o600, &bolt.Options{Timeout: lockTimeout})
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
	s.dropScreens(f)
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

// Close lets another process open the database.
func (s *Store) Close() error { return s.db.Close() }
