package config

import (
	"errors"
	"io/fs"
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
	data, err := tomlfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Worktrees{}, nil
	}
	if err == nil {
		err = tomlfile.Decode(path, data, &file)
	}
	return file.Worktrees, err
}
