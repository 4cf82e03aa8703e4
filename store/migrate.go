package store

import (
	"fmt"
	"strconv"

	"director/fleet"

	bolt "go.etcd.io/bbolt"
)

// migration takes a database from one format to the next.
type migration func(*bolt.Tx) error

// migrations[n] leads from format n to n+1, and format 0 is an empty file.
// A released step is never changed: add another.
var migrations = []migration{
	createBuckets(meta, screens, sessions, missions, inboxes, queues, runs, worktrees, trusted),
	// Format 2 also records each session's tmux server. A daemon of format 1 would not find those
	// terminals and would end their programs, so it must refuse the database.
	moveScreensToFiles,
	createBuckets(landings, spending, meters, accounts),
}

// screens is the bucket in which format 1 kept the last screens.
const screens bucket = "screens"

func moveScreensToFiles(tx *bolt.Tx) error {
	err := screens.in(tx).ForEach(func(id, screen []byte) error { return writeScreen(tx, fleet.SessionID(id), screen) })
	if err != nil {
		return err
	}
	return tx.DeleteBucket([]byte(screens))
}

func createBuckets(buckets ...bucket) migration {
	return func(tx *bolt.Tx) error {
		for _, b := range buckets {
			if _, err := tx.CreateBucket([]byte(b)); err != nil {
				return err
			}
		}
		return nil
	}
}

// migrate takes every step that is due in one transaction, and first keeps a copy that the older
// Director can still open.
func migrate(db *bolt.DB, steps []migration) error {
	var format int
	err := db.View(func(tx *bolt.Tx) (err error) {
		format, err = number(tx, formatKey)
		return err
	})
	if err != nil || format == len(steps) {
		return err
	}
	if format > 0 {
		if err := copyRecords(db, fmt.Sprintf("%s.format-%d", db.Path(), format)); err != nil {
			return err
		}
	}
	return db.Update(func(tx *bolt.Tx) error {
		for _, step := range steps[format:] {
			if err := step(tx); err != nil {
				return fmt.Errorf("migrating from format %d: %w", format, err)
			}
		}
		return meta.in(tx).Put([]byte(formatKey), []byte(strconv.Itoa(len(steps))))
	})
}
