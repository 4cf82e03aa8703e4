package home

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"
)

// Installer keeps the fleet's own copy of Director in place.
type Installer struct {
	home Home
	// self stays open, so that it can be copied even after its file has been deleted or replaced.
	self *os.File
	info os.FileInfo
	mu   sync.Mutex
}

// NewInstaller is for the running executable.
func (h Home) NewInstaller() (*Installer, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	self, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := self.Stat()
	return &Installer{home: h, self: self, info: info}, err
}

// Install makes sure that Executable is this Director, and that it has DevThrottle's name too.
func (i *Installer) Install() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	err := i.copySelf()
	if err == nil {
		err = link(filepath.Base(i.home.Executable()), filepath.Join(i.home.Bin(), "cc-devthrottle"))
	}
	if err != nil {
		return fmt.Errorf("cannot copy Director to %s: %w", i.home.Executable(), err)
	}
	return nil
}

// copySelf keeps the file's time, which is how builds are told apart.
func (i *Installer) copySelf() error {
	path, modified := i.home.Executable(), i.info.ModTime()
	if have, err := os.Stat(path); err == nil && have.Size() == i.info.Size() && have.ModTime().Equal(modified) && unix.Access(path, unix.X_OK) == nil {
		return nil
	}
	if err := os.MkdirAll(i.home.Bin(), 0o700); err != nil {
		return err
	}
	draft, err := os.OpenFile(path+".new", os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o700)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, io.NewSectionReader(i.self, 0, i.info.Size()))
	if err := errors.Join(err, draft.Close(), os.Chtimes(draft.Name(), modified, modified)); err != nil {
		return err
	}
	if err := unix.Access(draft.Name(), unix.X_OK); err != nil {
		return fmt.Errorf("no program can be run from there, so set %s to another disk: %w", Variable, err)
	}
	return os.Rename(draft.Name(), path)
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
