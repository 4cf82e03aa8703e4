// Package home says where a fleet keeps its files.
package home

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/adrg/xdg"
)

// Variable names the folder that holds everything of one fleet.
const Variable = "DIRECTOR_HOME"

// maxRunDir leaves room for a socket's name in the 104 bytes that macOS allows for its path.
const maxRunDir = 88

// Home is one fleet's folders.
type Home struct {
	// Config holds what the user writes.
	Config string
	// State holds what Director writes.
	State string
	// Run holds the sockets. It is inside State unless that path is too long for a socket.
	Run string
}

// Find returns the fleet that this process's environment names.
func Find() (Home, error) {
	dir := os.Getenv(Variable)
	if dir == "" {
		return at(defaultFolders(xdg.Home, xdg.ConfigHome, xdg.StateHome)), nil
	}
	dir, err := filepath.Abs(dir)
	return At(dir), err
}

// At returns the fleet that keeps everything in one folder, which must be an absolute path.
func At(dir string) Home { return at(dir, dir) }

func at(config, state string) Home {
	// XDG_RUNTIME_DIR would not do: it is emptied at logout, and the fleet lives on.
	run := filepath.Join(resolve(state), "run")
	if len(run) > maxRunDir {
		run = fmt.Sprintf("/tmp/director-%d-%.8x", os.Getuid(), sha256.Sum256([]byte(run)))
	}
	return Home{Config: config, State: state, Run: run}
}

// resolve follows links as far as the path exists, so that every name of a folder finds one daemon.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// Variables is what an environment needs to find this fleet from any folder.
func (h Home) Variables() []string {
	if h.Config != h.State {
		return nil
	}
	return []string{Variable + "=" + h.State}
}

// Make creates the folders that Director writes, for this user alone.
func (h Home) Make() error {
	for _, dir := range []string{h.State, h.Run} {
		if err := makePrivate(dir); err != nil {
			return fmt.Errorf("cannot use the folder %s: %w", dir, err)
		}
	}
	return nil
}

func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := checkOwner(dir); err != nil {
		return err
	}
	if info, err := os.Stat(dir); err == nil && info.Mode()&os.ModeSticky != 0 {
		return fmt.Errorf("all users share it, so set %s to a folder inside it", Variable)
	}
	return os.Chmod(dir, 0o700)
}

// checkOwner refuses a folder, or a link to one, that another user could have put there.
func checkOwner(dir string) error {
	for _, stat := range []func(string) (os.FileInfo, error){os.Lstat, os.Stat} {
		info, err := stat(dir)
		if err != nil {
			return err
		}
		if owner, ok := info.Sys().(*syscall.Stat_t); ok && int(owner.Uid) != os.Geteuid() {
			return fmt.Errorf("it belongs to another user, so set %s to a folder of your own", Variable)
		}
	}
	return nil
}

// ConfigFile is the user's settings.
func (h Home) ConfigFile() string { return filepath.Join(h.Config, "config.toml") }

// Database is the store.
func (h Home) Database() string { return filepath.Join(h.State, "fleet.db") }

// Log is the daemon's log.
func (h Home) Log() string { return filepath.Join(h.State, "daemon.log") }

// Bin is the folder that every session has on its PATH.
func (h Home) Bin() string { return filepath.Join(h.State, "bin") }

// Executable is the fleet's own copy of Director, which outlasts `go run`, a move and an upgrade.
func (h Home) Executable() string { return filepath.Join(h.Bin(), "director") }

// Socket is where the daemon serves its API.
func (h Home) Socket() string { return filepath.Join(h.Run, "daemon.sock") }

// TmuxSocket is that of the shared tmux server, which runs the keeper.
func (h Home) TmuxSocket() string { return filepath.Join(h.Run, "tmux.sock") }
