package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
	"director/internal/system/proc"
)

// Running is an agent's own process, which may be behind a wrapper, or a guest in a shell.
type Running struct {
	Profile *Profile
	Process proc.Process
	// Folders are the variables that say where it keeps its files.
	Folders Env
}

// FindRunning looks for an agent among the processes that a terminal gives keys to.
func (c Catalog) FindRunning(leader proc.Process) (Running, bool) {
	// Most agents lead their terminals, which saves reading every process.
	candidates := []proc.Process{leader}
	if p, _ := c.ofCommand(leader.Arguments()); p == nil {
		candidates = leader.Foreground()
	}
	for _, process := range candidates {
		if p, _ := c.ofCommand(process.Arguments()); p != nil {
			return Running{p, process, p.folders(process.Environment())}, true
		}
	}
	return Running{}, false
}

// ofCommand is the built-in agent that a process's arguments show it to be, or nil, and the arguments that it was given.
func (c Catalog) ofCommand(args []string) (*Profile, []string) {
	if len(args) > 0 && slices.Contains([]string{"node", "bun"}, programName(args[0])) {
		for args = args[1:]; len(args) > 0 && strings.HasPrefix(args[0], "-"); {
			args = args[1:]
		}
	}
	if len(args) == 0 || adapters[AdapterName(programName(args[0]))] == nil {
		return nil, nil
	}
	return c.profiles[fleet.AgentName(programName(args[0]))], args[1:]
}

func programName(path string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(path), "."), ".")
	return name
}

// folders picks from an environment the variables that say where the agent keeps its files. One that
// is not set has no value.
func (p *Profile) folders(env Env) (picked Env) {
	for _, name := range p.Launch.Folders {
		picked = append(picked, name+"="+env.Get(name))
	}
	return picked
}

// withFolders is an environment in which an agent finds its files where it had them.
func (e Env) withFolders(folders Env) Env {
	for _, variable := range folders {
		if name, value, _ := strings.Cut(variable, "="); value == "" {
			e = e.Without(name)
		} else {
			e = e.With(variable)
		}
	}
	return e
}
