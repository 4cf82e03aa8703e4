package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// inspect reads every page that holds data, and writes nothing.
func inspect(path string, latestFormat int) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		// Starting afresh would soon write over the backup.
		if _, err := os.Stat(backupPath(path)); err == nil {
			return fmt.Errorf("%w: the file is missing or empty", ErrDamaged)
		}
		return nil
	} else if err != nil {
		return err
	}
	return surviving(func() error {
		db, err := bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true, Timeout: lockTimeout})
		var systemError syscall.Errno
		switch {
		case errors.Is(err, bolterrors.ErrTimeout):
			return errors.New("another process has it open")
		case errors.As(err, &systemError):
			return err
		case err != nil:
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		defer db.Close()
		return db.View(func(tx *bolt.Tx) error {
			if tx.Size() > info.Size() {
				return fmt.Errorf("%w: the file is cut short", ErrDamaged)
			}
			if format, err := number(tx, formatKey); err != nil {
				return err
			} else if format > latestFormat {
				return fmt.Errorf("%w (its format is %d, and this one reads up to %d)", ErrNewer, format, latestFormat)
			}
			return tx.ForEach(func(_ []byte, b *bolt.Bucket) error {
				return b.ForEach(func(_, _ []byte) error { return nil })
			})
		})
	})
}

// surviving turns into an error the panic or memory fault with which bbolt meets a bad page.
func surviving(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	return read()
}

// Recovery is what Recover did.
type Recovery struct {
	// SetAside is where the damaged file is now, or empty if it was missing.
	SetAside string
	// BackupTime is the age of what took its place, or zero if there was no sound backup.
	BackupTime time.Time
}

// Recover sets a damaged database aside, and puts the backup in its place if that is sound.
func Recover(path string, now time.Time) (Recovery, error) {
	var r Recovery
	aside := path + ".damaged-" + now.UTC().Format("20060102-150405.000")
	if err := os.Rename(path, aside); err == nil {
		r.SetAside = aside
	} else if !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	info, err := os.Stat(backupPath(path))
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	backup, err := os.ReadFile(backupPath(path))
	if err == nil {
		err = replaceFile(path, func(draft string) error { return os.WriteFile(draft, backup, 0o600) })
	}
	if err != nil {
		return r, err
	}
	restored, _, err := Open(path)
	if errors.Is(err, ErrDamaged) {
		return r, errors.Join(os.Remove(path), os.Rename(backupPath(path), aside+".backup"))
	} else if err != nil {
		return r, err
	}
	r.BackupTime = info.ModTime()
	return r, restored.Close()
}
