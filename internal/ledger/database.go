package ledger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"director/fleet"
	"director/internal/system/async"
	"director/store"
)

const backupInterval = 30 * time.Second

// database is a *store.Store, or in a test one that fails.
type database interface {
	Save(*fleet.Fleet) error
	SaveScreen(id fleet.SessionID, screen string) error
	Screen(id fleet.SessionID) (string, error)
	Backup() error
	Close() error
}

// Open reads the fleet from its database. A damaged one is set aside, with a warning that says so.
func Open(path string) (*Ledger, error) {
	db, f, err := store.Open(path)
	var warning string
	if errors.Is(err, store.ErrDamaged) {
		slog.Error("damaged database", "error", err)
		var recovery store.Recovery
		if recovery, err = store.Recover(path, time.Now()); err == nil {
			warning = recoveryWarning(recovery)
			db, f, err = store.Open(path)
		}
	}
	if err != nil {
		return nil, err
	}
	l := newLedger(f, db)
	l.Warn(aboutRecovery, warning)
	return l, nil
}

// SaveScreen keeps the last screen of a session that has ended.
func (l *Ledger) SaveScreen(id fleet.SessionID, screen string) error {
	return l.db.SaveScreen(id, screen)
}

// Screen returns what SaveScreen kept, or nothing.
func (l *Ledger) Screen(id fleet.SessionID) (string, error) { return l.db.Screen(id) }

func recoveryWarning(r store.Recovery) string {
	source := "the running sessions, as there was no backup"
	if !r.BackupTime.IsZero() {
		source = "the backup of " + r.BackupTime.Format(time.DateTime) + " and the running sessions"
	}
	fate := "damaged, and is set aside as " + r.SetAside
	if r.SetAside == "" {
		fate = "missing"
	}
	return fmt.Sprintf("The database was %s. The fleet was recovered from %s.", fate, source)
}

// keepBackup copies the database after a change, at most once in each interval.
func (l *Ledger) keepBackup(ctx context.Context) {
	for range l.States(ctx) {
		l.backUp()
		if !async.Sleep(ctx, backupInterval) {
			return
		}
	}
}

func (l *Ledger) backUp() {
	if err := l.db.Backup(); err != nil {
		slog.Warn("no backup", "error", err)
	}
}
