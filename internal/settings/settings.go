// Package settings owns the daemon's copy of the user's files: config.toml and the agents' profiles.
package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/config"
	"director/internal/home"
	"director/internal/ledger"
	"director/internal/usage/prices"
)

const aboutSettings ledger.Topic = "settings"

// Settings are the user's files, as last read without an error. They are safe for concurrent use.
type Settings struct {
	home    home.Home
	ledger  *ledger.Ledger
	current atomic.Pointer[loaded]
	// refreshing is held until an edit is in force, so that no other request overtakes it.
	refreshing sync.Mutex
}

type loaded struct {
	// version tells whether any of the files has changed.
	version string
	config  config.Config
	agents  agent.Catalog
}

// Load reads the files for the first time. The ledger must be running.
func Load(h home.Home, l *ledger.Ledger) *Settings {
	s := &Settings{home: h, ledger: l}
	s.Refresh()
	return s
}

// Config is config.toml.
func (s *Settings) Config() config.Config { return s.current.Load().config }

// Prices are the bundled ones and the user's.
func (s *Settings) Prices() prices.Table { return prices.With(s.Config().Usage.Prices) }

// Agents are the built-in profiles and the user's.
func (s *Settings) Agents() agent.Catalog { return s.current.Load().agents }

// Profile is the one that a spawn asks for: the named agent, else its command, else the default.
func (s *Settings) Profile(req api.SpawnRequest) (*agent.Profile, error) {
	catalog, name := s.Agents(), req.Agent
	if name == "" && len(req.Args) > 0 {
		name = agent.Command
	} else if name == "" {
		name = catalog.Default(s.Config().DefaultAgent, req.Env)
	}
	profile, err := catalog.Find(name)
	if err != nil || req.Model == "" {
		return profile, err
	} else if err := req.Model.Check(); err != nil {
		return nil, api.Usage(err)
	}
	return profile, profile.Require(api.CanPickModel)
}

// Refresh reads the files again if they have changed. It is called for every request, so that an
// edit holds from the very next command.
func (s *Settings) Refresh() {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	was, next := s.current.Load(), loaded{version: s.version()}
	if was != nil && was.version == next.version {
		return
	}
	var warning string
	var err error
	next.config, err = config.Load(s.home.ConfigFile())
	if err != nil {
		warning = fmt.Sprintf("Your settings are not in force: %v.", err)
	}
	if err != nil && was != nil {
		next.config = was.config
	}
	next.agents = agent.Load(s.home.Config)
	s.current.Store(&next)
	s.ledger.Warn(aboutSettings, warning)
	s.ledger.Record(func(f *fleet.Fleet) {
		f.Policy = next.config.Policy()
		f.Expire(time.Now())
	})
}

func (s *Settings) version() string {
	paths := []string{s.home.ConfigFile()}
	dir := filepath.Join(s.home.Config, "agents")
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
