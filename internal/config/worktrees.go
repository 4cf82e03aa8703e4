package config

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"director/internal/config/tomlfile"
)

// RepositoryFile holds a repository's own settings, at the top of its checkout.
const RepositoryFile = ".director.toml"

// Worktrees says how a new worktree is made ready for work, and what its work must pass.
type Worktrees struct {
	Copy         []string `toml:"copy" doc:"Patterns of ignored files to copy into a new worktree, such as \".env\" or \"**/*.local\"."`
	Setup        string   `toml:"setup" doc:"A shell command to run in a new worktree, before its session's program."`
	Check        string   `toml:"check" doc:"A shell command that work must pass, merged with its base in a scratch checkout, before it lands."`
	CheckTimeout Duration `toml:"check_timeout" doc:"How long a landing's set-up and check may take, or 0 for any time."`
}

var defaultWorktrees = Worktrees{CheckTimeout: Duration{30 * time.Minute}}

// Empty reports whether the settings ask for nothing.
func (w Worktrees) Empty() bool { return len(w.Copy) == 0 && w.Setup == "" && w.Check == "" }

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

// MayHaveCheck is for a checkout whose settings cannot be loaded. It is false only if they surely have no check.
func MayHaveCheck(root string) bool {
	data, err := tomlfile.Read(filepath.Join(root, RepositoryFile))
	return err != nil || strings.Contains(string(data), "check")
}
