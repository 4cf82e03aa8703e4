package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"director/internal/config/tomlfile"
)

// RepositoryFile holds a repository's own settings, at the top of its checkout.
const RepositoryFile = ".director.toml"

// Worktrees says how a new worktree is made ready for work.
type Worktrees struct {
	Copy  []string `toml:"copy" doc:"Patterns of ignored files to copy into a new worktree, such as \".env\" or \"**/*.local\"."`
	Setup string   `toml:"setup" doc:"A shell command to run in a new worktree, before its session's program."`
}

// Empty reports whether the settings ask for nothing.
func (w Worktrees) Empty() bool { return len(w.Copy) == 0 && w.Setup == "" }

// LoadRepository reads a checkout's own settings, which are empty if it has none.
func LoadRepository(root string) (Worktrees, error) {
	var file struct {
		Worktrees Worktrees `toml:"worktrees"`
	}
	path := filepath.Join(root, RepositoryFile)
	// Anyone may have written the repository, and made this a link to a device.
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return Worktrees{}, nil
	} else if err == nil && !info.Mode().IsRegular() {
		return Worktrees{}, fmt.Errorf("%s is not a file", path)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = tomlfile.Decode(path, data, &file)
	}
	return file.Worktrees, err
}
