package daemon

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"director/store"
)

const backupInterval = 30 * time.Second

func (d *daemon) openStore() error {
	db, f, err := store.Open(d.home.Database())
	var warning string
	if errors.Is(err, store.ErrDamaged) {
		slog.Error("damaged database", "error", err)
		var recovery store.Recovery
		if recovery, err = store.Recover(d.home.Database(), time.Now()); err == nil {
			warning = recoveryWarning(recovery)
			db, f, err = store.Open(d.home.Database())
		}
	}
	if err != nil {
		return err
	}
	d.store, d.ledger = db, newLedger(f, db.Save)
	d.ledger.warn(aboutRecovery, warning)
	return nil
}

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

func (d *daemon) closeStore() {
	d.ledger.close()
	d.backUp()
	_ = d.store.Close()
}

// keepBackup copies the database after a change, at most once in each interval.
func (d *daemon) keepBackup() {
	for range d.ledger.moments(d.life) {
		d.backUp()
		pause(d.life, backupInterval)
	}
}

func (d *daemon) backUp() {
	if err := d.store.Backup(); err != nil {
		slog.Warn("no backup", "error", err)
	}
}
