package agent

import (
	"slices"
	"strings"

	"director/internal/system/proc"
)

// WithoutShellSettings undoes in a process's environment what the agents around it have set for their
// own shell commands. Those variables are put back as each agent was given them.
func (c Catalog) WithoutShellSettings(env Env, pid int) Env {
	for _, p := range c.All() {
		if !p.marks(env) {
			continue
		}
		env = slices.DeleteFunc(slices.Clone(env), p.setsForShell)
		for _, variable := range c.givenTo(p, pid) {
			if name, _, _ := strings.Cut(variable, "="); p.maySetForShell(name) && env.Get(name) == "" {
				env = env.With(variable)
			}
		}
	}
	return env
}

// givenTo is the environment that the agent above a process was started in.
func (c Catalog) givenTo(p *Profile, pid int) (given Env) {
	for _, ancestor := range proc.Ancestors(pid) {
		own := Env(ancestor.Environment())
		program, _ := c.ofCommand(ancestor.Arguments())
		switch {
		case len(own) == 0:
		// Its launcher may have marked the environment, and then become the agent.
		case p.marks(own) && program == p:
			given = own
		case p.marks(own):
		case given != nil && program != p:
			return given
		default:
			return own
		}
	}
	return given
}

// WithoutMarkers returns a copy that no longer tells of an agent around the process.
func (c Catalog) WithoutMarkers(env Env) Env {
	for _, p := range c.profiles {
		env = env.Without(p.Markers...)
	}
	return env
}

func (p *Profile) marks(env Env) bool {
	return slices.ContainsFunc(p.Markers, func(name string) bool { return env.Get(name) != "" })
}

func (p *Profile) setsForShell(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.ContainsFunc(p.ShellEnv, func(pattern string) bool { return pattern == variable || matchesName(pattern, name) })
}

func (p *Profile) maySetForShell(name string) bool {
	return slices.ContainsFunc(p.ShellEnv, func(pattern string) bool { return strings.HasPrefix(pattern, name+"=") || matchesName(pattern, name) })
}

func matchesName(pattern, name string) bool {
	prefix, open := strings.CutSuffix(pattern, "*")
	return name == pattern || open && strings.HasPrefix(name, prefix)
}
