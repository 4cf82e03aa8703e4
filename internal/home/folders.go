package home

import (
	"os"
	"path/filepath"
	"slices"
)

// defaultFolders returns the folders of the settings and of the fleet, given the user's home and
// the two base folders of the xdg package.
//
// On macOS that package falls back on Application Support, whose space breaks builds in a worktree.
// So Director uses the same folders as on Linux, unless 0.1 has left something there.
func defaultFolders(userHome, configBase, stateBase string) (config, state string) {
	library := filepath.Join(userHome, "Library", "Application Support")
	choose := func(base, usual string, contents ...string) string {
		if base == library && !holdsAny(filepath.Join(base, "director"), contents) {
			base = filepath.Join(userHome, usual)
		}
		return filepath.Join(base, "director")
	}
	return choose(configBase, ".config", "config.toml", "agents", "themes", "workflows"),
		choose(stateBase, ".local/state", "fleet.db", "daemon.lock")
}

func holdsAny(dir string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}
