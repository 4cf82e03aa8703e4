package home

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Install copies the running executable to Executable, and gives it DevThrottle's name too.
func (h Home) Install() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(h.Bin(), 0o700); err != nil {
		return err
	}
	if err := copyExecutable(self, h.Executable()); err != nil {
		return err
	}
	if err := unix.Access(h.Executable(), unix.X_OK); err != nil {
		return fmt.Errorf("no program can be run from there, so set %s to another disk: %w", Variable, err)
	}
	return link(filepath.Base(h.Executable()), filepath.Join(h.Bin(), "cc-devthrottle"))
}

// copyExecutable keeps the file's time, which is how builds are told apart.
func copyExecutable(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if had, err := os.Stat(to); err == nil && had.Size() == info.Size() && had.ModTime().Equal(info.ModTime()) {
		return nil
	}
	draft, err := os.OpenFile(to+".new", os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o700)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, source)
	if err := errors.Join(err, draft.Close(), os.Chtimes(draft.Name(), info.ModTime(), info.ModTime())); err != nil {
		return err
	}
	return os.Rename(draft.Name(), to)
}

// link points a symbolic link at target, with no moment at which it is missing.
func link(target, path string) error {
	if was, _ := os.Readlink(path); was == target {
		return nil
	}
	draft := path + "." + rand.Text()
	if err := os.Symlink(target, draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
