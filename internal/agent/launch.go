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
	"director/internal/agent/desk"
	"director/internal/api"
	"director/internal/home"
	"director/internal/terminals/pane"
)

// LaunchForm is the arguments that an agent is given. Words in braces are filled in.
type LaunchForm struct {
	// Args are given at every launch.
	Args []string `toml:"args"`
	// Fresh starts a conversation. If it has {conversation}, Director chooses the id.
	Fresh []string `toml:"fresh"`
	// Resume continues {conversation}.
	Resume []string `toml:"resume"`
	// Fork starts a conversation as a copy of {source}. It may have {conversation}, as Fresh may.
	Fork []string `toml:"fork"`
	// Model chooses the {model}.
	Model []string `toml:"model"`
	// Choosers are the arguments by which a user picks a conversation themselves.
	Choosers []string `toml:"choosers"`
	// Prompt gives the first {prompt}. Without it, that is typed like any other.
	Prompt []string          `toml:"prompt"`
	Env    map[string]string `toml:"env"`
	// Folders are the variables that say where it keeps its files. They are stored, so none may hold a secret.
	Folders []string `toml:"folders"`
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
	// Origin is the checkout that the session's worktree was made from, if it is in one.
	Origin string
	// Env is the caller's.
	Env Env
}

// Plan is how to launch.
type Plan struct {
	Program      pane.Program
	Conversation string
	// Folders are the variables that say where the agent will keep its files.
	Folders Env
	// Prompt is the first one, with all that goes with it. Prompted is false if it is still to be typed.
	Prompt   string
	Prompted bool
}

// Plan checks that the program can be started, lays out the launch's desk, and says how to start it.
func (c Catalog) Plan(h home.Home, req Request) (Plan, error) {
	program := req.Session.Program
	p, err := c.Find(program.Agent)
	if err != nil {
		return Plan{}, err
	}
	if info, err := os.Stat(program.Dir); err != nil || !info.IsDir() || !filepath.IsAbs(program.Dir) {
		return Plan{}, fmt.Errorf("there is no folder %q: create it, or name another", program.Dir)
	}
	e, err := c.equip(h, p, req)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Conversation: e.resumed, Folders: p.folders(e.env), Prompt: e.prompt}
	form := p.Launch.formFor(e)
	if e.resumed == "" && strings.Contains(strings.Join(form, " "), "{conversation}") {
		plan.Conversation = uuid.NewString()
	}
	// A prompt among the arguments could go before the conversation has been loaded.
	plan.Prompted = !e.continues() && !e.mayRestartItself && e.prompt != "" && p.Launch.Prompt != nil && len(e.prompt) <= maxPromptArgument
	if err := p.CheckTyped(e.prompt); err != nil && !plan.Prompted {
		return Plan{}, err
	}
	own := program.Args
	if e.continues() {
		own = c.ownArguments(p, program)
	}
	if program.Model != "" {
		form = slices.Concat(form, p.Launch.Model)
	}
	fill := strings.NewReplacer("{conversation}", plan.Conversation, "{source}", e.source, "{model}", string(program.Model), "{dir}", program.Dir,
		"{prompt}", p.notForShell(e.prompt), "{guide}", req.Guide, "{director}", h.Executable())
	args := slices.Concat(e.command, filled(form, fill), e.args, filled(p.Launch.Args, fill), own)
	if len(args) == 0 {
		return Plan{}, errors.New("there is no command to run: give one after --")
	}
	if plan.Prompted {
		args = append(args, filled(p.Launch.Prompt, fill)...)
	}
	for name, value := range p.Launch.Env {
		e.env = e.env.With(name + "=" + fill.Replace(value))
	}
	path, err := e.env.lookPath(args[0], program.Dir)
	if err == nil && p.Adapter != "" {
		err = e.makeDesk(path, plan.Prompted)
	}
	if e.first != nil {
		path, args = runInOrder(e.first, args)
	}
	plan.Program = pane.Program{Path: path, Args: args, Dir: program.Dir, Env: e.env}
	return plan, err
}

// formFor is the arguments that choose a launch's conversation.
func (f LaunchForm) formFor(e *equipment) []string {
	switch {
	case e.resumed != "":
		return f.Resume
	case e.forked != "":
		return f.Fork
	// An agent that is told what to continue refuses to be told a new id too.
	case e.mayRestartItself || slices.ContainsFunc(e.own, f.choosesConversation):
		return nil
	}
	return f.Fresh
}

// runInOrder is a shell that runs one command and then becomes another. Their words are its arguments, and never its script.
func runInOrder(first, second []string) (path string, args []string) {
	var script strings.Builder
	for i := range first {
		fmt.Fprintf(&script, `"${%d}" `, i+1)
	}
	fmt.Fprintf(&script, `&& shift %d && exec "$@"`, len(first))
	return "/bin/sh", slices.Concat([]string{"sh", "-c", script.String(), "sh"}, first, second)
}

func filled(words []string, fill *strings.Replacer) []string {
	words = slices.Clone(words)
	for i, word := range words {
		words[i] = fill.Replace(word)
	}
	return words
}

func (c Catalog) equip(h home.Home, p *Profile, req Request) (*equipment, error) {
	resumed, err := c.resume(p, req.Session, c.environment(h, req))
	if err != nil {
		return nil, err
	}
	e := &equipment{
		home: h, desk: desk.Of(h, req.Session.Process.Launch), dir: req.Session.Program.Dir, origin: req.Origin,
		command: p.command(req.Env), own: req.Session.Program.Args, model: req.Session.Program.Model,
		guide: req.Guide, prompt: req.Prompt, resumed: resumed.conversation, forked: resumed.source, source: resumed.source,
		env: resumed.env, files: map[string]string{}, links: map[string]string{},
		unasked: api.UnaskedCommands(req.Session.Process.TeamCommands),
	}
	a := adapters[p.Adapter]
	if a == nil {
		return e, nil
	}
	e.folder = p.folder(e.env, e.dir)
	if copier, copies := a.(copier); copies && e.forked != "" {
		if e.resumed, err = copier.copy(e); err != nil {
			return nil, fmt.Errorf("the conversation cannot be forked: %w", err)
		}
	}
	return e, a.equip(e)
}

func (c Catalog) environment(h home.Home, req Request) Env {
	env := c.WithoutMarkers(req.Env.Outside())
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
