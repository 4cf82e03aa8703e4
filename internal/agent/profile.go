// Package agent launches each kind of agent, and reduces its signals to a state.
package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"director/assets"
	"director/fleet"
	"director/internal/agent/screen"
	"director/internal/api"
	"director/internal/config/tomlfile"
)

// The profiles that are no agent.
const (
	Shell   fleet.AgentName = "shell"
	Command fleet.AgentName = "command"
)

// Kind says what sort of program a profile launches. An agent's is empty.
type Kind string

// The kinds that take no mail, since what is typed into them would be run.
const (
	ShellKind   Kind = "shell"
	CommandKind Kind = "command"
)

// Profile is one agent's file: how to launch, prompt and resume it, and how to read its screen.
type Profile struct {
	Name    fleet.AgentName `toml:"-"`
	Title   string          `toml:"title"`
	Aliases []string        `toml:"aliases"`
	Kind    Kind            `toml:"kind"`
	Command []string        `toml:"command"`
	// Adapter follows and wakes the agent through its own files and channels.
	Adapter AdapterName `toml:"adapter"`
	// Preference picks the default among the agents that are installed: the highest above 0.
	Preference int `toml:"preference"`
	// Markers are the variables by which the agent tells its children that they run inside it.
	Markers []string `toml:"markers"`
	// ShellEnv are the variables that it sets for its shell commands: NAME, PREFIX* or NAME=value.
	ShellEnv []string `toml:"shell_env"`
	// Tested is the version that the profile was tried on.
	Tested string `toml:"tested"`
	// Lacks says why, for each thing that the agent cannot do.
	Lacks  map[api.Ability]string `toml:"lacks"`
	Launch LaunchForm             `toml:"launch"`
	Screen screen.Rules           `toml:"screen"`
}

// IsAgent is false for a shell or a command, which would run what is typed into it.
func (p *Profile) IsAgent() bool { return p.Kind == "" }

// Watched reports whether the program has a screen or files that are read for its state.
func (p *Profile) Watched() bool { return len(p.Screen.Rules) > 0 || p.Adapter != "" }

// Catalog is every profile.
type Catalog struct {
	profiles map[fleet.AgentName]*Profile
	// broken is the user's files that could not be read.
	broken map[fleet.AgentName]error
}

// Load reads the built-in profiles, and over them the user's. A file with a built-in's name changes
// only the keys that it has, and its screen rules go before the others, or replace those of their names.
// One that names an adapter starts from that agent's in the same way.
func Load(configDir string) Catalog {
	c := Catalog{map[fleet.AgentName]*Profile{}, map[fleet.AgentName]error{}}
	builtIn, _ := fs.Sub(assets.Files, "agents")
	c.read(builtIn, "")
	dir := filepath.Join(configDir, "agents")
	c.read(tomlfile.Dir(dir), dir)
	return c
}

func (c Catalog) read(files fs.FS, dir string) {
	names, _ := fs.Glob(files, "[^.]*.toml")
	for _, file := range names {
		p := Profile{Name: fleet.AgentName(strings.TrimSuffix(file, ".toml"))}
		if base := c.profiles[p.Name]; base != nil {
			p = *base
		}
		err := p.read(files, file, filepath.Join(dir, file))
		if err == nil && c.profiles[p.Name] == nil && string(p.Adapter) != string(p.Name) && p.Adapter != "" {
			p = variantOf(p.Adapter, p.Name)
			err = p.read(files, file, filepath.Join(dir, file))
		}
		if err != nil {
			c.broken[p.Name] = err
		} else {
			c.profiles[p.Name] = &p
		}
	}
}

// variantOf is a built-in agent's profile under another name, for a wrapper or a second account.
func variantOf(adapter AdapterName, name fleet.AgentName) Profile {
	p, file := Profile{Name: name}, "agents/"+string(adapter)+".toml"
	_ = p.read(assets.Files, file, file)
	p.Title, p.Aliases, p.Preference = "", nil, 0
	return p
}

func (p *Profile) read(files fs.FS, file, path string) error {
	data, err := fs.ReadFile(files, file)
	if err != nil {
		return err
	}
	builtIn := p.Screen.Rules
	p.Screen.Rules = nil
	if err := tomlfile.Decode(path, data, p); err != nil {
		return err
	}
	for _, rule := range builtIn {
		if !slices.ContainsFunc(p.Screen.Rules, func(own screen.Rule) bool { return own.Name == rule.Name }) {
			p.Screen.Rules = append(p.Screen.Rules, rule)
		}
	}
	if err := checkAdapter(p.Adapter); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if p.IsAgent() && len(p.Command) == 0 {
		return fmt.Errorf(`%s: it needs a command, such as command = ["%s"]`, path, p.Name)
	}
	if err := p.Screen.Validate(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	p.Title = cmp.Or(p.Title, string(p.Name))
	return nil
}

// Problems says what is wrong with the user's files.
func (c Catalog) Problems() error { return errors.Join(slices.Collect(maps.Values(c.broken))...) }

// All lists the profiles, the preferred first.
func (c Catalog) All() []*Profile {
	return slices.SortedFunc(maps.Values(c.profiles), func(a, b *Profile) int {
		return cmp.Or(cmp.Compare(b.Preference, a.Preference), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
}

// AgentNames lists the profiles that are agents, the preferred first.
func (c Catalog) AgentNames() (names []string) {
	for _, p := range c.All() {
		if p.IsAgent() {
			names = append(names, string(p.Name))
		}
	}
	return names
}

// Find takes a name or an alias, in any letter case.
func (c Catalog) Find(name fleet.AgentName) (*Profile, error) {
	if err := c.broken[name]; err != nil {
		return nil, err
	}
	var names []string
	for _, p := range c.All() {
		if slices.ContainsFunc(append([]string{string(p.Name)}, p.Aliases...), func(s string) bool { return strings.EqualFold(s, string(name)) }) {
			return p, c.broken[p.Name]
		}
		names = append(names, string(p.Name))
	}
	return nil, fmt.Errorf("there is no agent %q%s: use one of %s", name, fleet.DidYouMean(string(name), names), strings.Join(names, ", "))
}

// Of is the profile to read a running session by. One whose file has gone is any command.
func (c Catalog) Of(name fleet.AgentName) *Profile {
	return cmp.Or(c.profiles[name], c.profiles[Command])
}

// Default is the configured agent, else the preferred one that is installed, else the shell.
func (c Catalog) Default(configured fleet.AgentName, env Env) fleet.AgentName {
	if configured != "" {
		return configured
	}
	for _, p := range c.All() {
		if p.Preference > 0 && p.Path(env) != "" {
			return p.Name
		}
	}
	return Shell
}
