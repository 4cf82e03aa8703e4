package daemon

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/config"
)

// settings is the user's files, as last read without an error.
type settings struct {
	// refreshing is held until an edit is in force, so that no other request overtakes it.
	refreshing sync.Mutex

	mu sync.Mutex
	// version tells whether any of the files has changed.
	version string
	config  config.Config
	agents  agent.Catalog
}

func (d *daemon) config() config.Config {
	d.settings.mu.Lock()
	defer d.settings.mu.Unlock()
	return d.settings.config
}

func (d *daemon) agents() agent.Catalog {
	d.settings.mu.Lock()
	defer d.settings.mu.Unlock()
	return d.settings.agents
}

// refreshSettings is called for every request, so that an edit holds from the very next command.
func (d *daemon) refreshSettings() {
	s := &d.settings
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	version := d.settingsVersion()
	s.mu.Lock()
	if version == s.version {
		s.mu.Unlock()
		return
	}
	loaded, err := config.Load(d.home.ConfigFile())
	var warning string
	if err != nil {
		warning = fmt.Sprintf("Your settings are not in force: %v.", err)
	}
	if err == nil || s.version == "" {
		s.config = loaded
	}
	s.version, s.agents = version, agent.Load(d.home.Config)
	s.mu.Unlock()
	d.ledger.warn(aboutSettings, warning)
	d.ledger.record(func(f *fleet.Fleet) {
		f.Policy = d.config().Policy()
		f.Expire(time.Now())
	})
}

func (d *daemon) settingsVersion() string {
	paths := []string{d.home.ConfigFile()}
	dir := filepath.Join(d.home.Config, "agents")
	profiles, _ := os.ReadDir(dir)
	for _, profile := range profiles {
		paths = append(paths, filepath.Join(dir, profile.Name()))
	}
	var version strings.Builder
	for _, path := range paths {
		version.WriteString(path)
		if info, err := os.Stat(path); err == nil {
			fmt.Fprint(&version, info.ModTime().UnixNano(), info.Size())
		}
	}
	return version.String()
}
