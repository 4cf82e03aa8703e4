package home

import (
	"os"
	"path/filepath"
	"testing"
)

func TestDefaultFolders(t *testing.T) {
	const library = "Library/Application Support"
	for name, c := range map[string]struct {
		configBase, stateBase string
		inLibrary             []string
		config, state         string
	}{
		"Linux":                   {".config", ".local/state", []string{"fleet.db"}, ".config", ".local/state"},
		"a new Mac":               {library, library, nil, ".config", ".local/state"},
		"a Mac with a fleet":      {library, library, []string{"fleet.db"}, ".config", library},
		"and with settings there": {library, library, []string{"fleet.db", "config.toml"}, library, library},
		"a Mac with variables":    {"c", "s", []string{"fleet.db", "themes"}, "c", "s"},
	} {
		user := t.TempDir()
		for _, entry := range c.inLibrary {
			if err := os.MkdirAll(filepath.Join(user, library, "director", entry), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		config, state := defaultFolders(user, filepath.Join(user, c.configBase), filepath.Join(user, c.stateBase))
		if config != filepath.Join(user, c.config, "director") || state != filepath.Join(user, c.state, "director") {
			t.Errorf("%s: got %s and %s", name, config, state)
		}
	}
}
