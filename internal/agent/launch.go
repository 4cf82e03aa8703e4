package agent

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"director/fleet"
	"director/internal/home"
	"director/internal/pane"
)

// LaunchForm is the arguments that an agent is given. Words in braces are filled in.
type LaunchForm struct {
	// Args are given at every launch.
	Args []string `toml:"args"`
	// Fresh starts a conversation. If it has {conversation}, Director chooses the id.
	Fresh []string `toml:"fresh"`
	// Resume continues {conversation}.
	Resume []string `toml:"resume"`
	// Prompt gives the first {prompt}. Without it, that is typed like any other.
	Prompt []string          `toml:"prompt"`
	Env    map[string]string `toml:"env"`
}

// maxPromptArgument stays under the 128 KiB that Linux allows for one argument.
const maxPromptArgument = 100 << 10

// Request asks for one launch of a session's program.
type Request struct {
	// Session is as it will be, with the launch's id. It resumes if it has a conversation.
	Session *fleet.Session
	Prompt  string
	// Guide tells an agent about Director's commands, and about its own place in the fleet.
	Guide string
	// Env is the caller's.
	Env Env
}

// Plan is how to launch.
type Plan struct {
	Program      pane.Program
	Conversation string
	// Prompted is false if the prompt is still to be typed.
	Prompted bool
}

// Plan checks that the program can be started, and says how.
func (c Catalog) Plan(h home.Home, req Request) (Plan, error) {
	program := req.Session.Program
	p, err := c.Find(program.Agent)
	if err != nil {
		return Plan{}, err
	}
	if info, err := os.Stat(program.Dir); err != nil || !info.IsDir() || !filepath.IsAbs(program.Dir) {
		return Plan{}, fmt.Errorf("there is no folder %q: create it, or name another", program.Dir)
	}
	plan := Plan{Conversation: program.Conversation}
	conversation := p.Launch.Resume
	if plan.Conversation == "" || conversation == nil {
		conversation, plan.Conversation = p.Launch.Fresh, ""
		if strings.Contains(strings.Join(conversation, " "), "{conversation}") {
			plan.Conversation = uuid.NewString()
		}
		plan.Prompted = req.Prompt != "" && p.Launch.Prompt != nil && len(req.Prompt) <= maxPromptArgument
	}
	fill := strings.NewReplacer("{conversation}", plan.Conversation, "{prompt}", req.Prompt, "{guide}", req.Guide, "{director}", h.Executable())
	filled := func(words []string) []string {
		words = slices.Clone(words)
		for i, word := range words {
			words[i] = fill.Replace(word)
		}
		return words
	}
	args := slices.Concat(p.command(req.Env), filled(conversation), filled(p.Launch.Args), program.Args)
	if len(args) == 0 {
		return Plan{}, errors.New("there is no command to run: give one after --")
	}
	if plan.Prompted {
		args = append(args, filled(p.Launch.Prompt)...)
	}
	env := c.environment(h, req)
	for name, value := range p.Launch.Env {
		env = env.With(name + "=" + fill.Replace(value))
	}
	path, err := env.lookPath(args[0], program.Dir)
	plan.Program = pane.Program{Path: path, Args: args, Dir: program.Dir, Env: env}
	return plan, err
}

func (c Catalog) environment(h home.Home, req Request) Env {
	env := req.Env.Outside()
	for _, p := range c.profiles {
		env = env.Without(p.Markers...)
	}
	if socket := env.Get("SSH_AUTH_SOCK"); socket != "" {
		env = env.With("SSH_AUTH_SOCK=" + h.LastingSSHAgent(socket))
	}
	path := slices.DeleteFunc(env.path(), func(folder string) bool { return folder == h.Bin() })
	return env.With(h.Variables()...).With(
		"PATH="+strings.Join(slices.Insert(path, 0, h.Bin()), string(filepath.ListSeparator)),
		"PWD="+req.Session.Program.Dir,
		SessionVariable+"="+string(req.Session.ID),
		devThrottleSessionVariable+"="+string(req.Session.ID),
		Marker(req.Session.Process.Launch),
	)
}

// Marker is the NAME=value that every process of a launch inherits.
func Marker(launch fleet.LaunchID) string { return LaunchVariable + "=" + string(launch) }

func (p *Profile) command(env Env) []string {
	if p.Kind == ShellKind && p.Command == nil {
		return []string{cmp.Or(env.Get("SHELL"), "/bin/sh")}
	}
	return p.Command
}

// Path is where the environment finds the agent's program, or nothing.
func (p *Profile) Path(env Env) string {
	command := p.command(env)
	if len(command) == 0 {
		return ""
	}
	path, _ := env.lookPath(command[0], "/")
	return path
}
