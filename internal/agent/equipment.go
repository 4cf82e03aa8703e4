package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/home"
)

// equipment is a launch while its adapter equips it.
type equipment struct {
	home   home.Home
	desk   desk.Desk
	folder string
	dir    string
	// origin is the checkout that dir is a worktree of, if it is one.
	origin string
	// command starts the agent, and own are the arguments that the user gave.
	command, own []string
	model        fleet.Model
	guide        string
	// unasked are the commands that the agent may run without approval.
	unasked []string
	// resumed is the conversation that the launch continues, and forked the one that it starts from, if any.
	resumed, forked string

	// An adapter may change these.
	// source names the forked conversation to the agent.
	source string
	// first is a command that is run to its end before the agent is launched.
	first     []string
	links     map[string]string
	prompt    string
	args      []string
	env       Env
	files     map[string]string
	letterbox string
	// mayRestartItself means that the agent may start again with the same arguments. It would then
	// refuse the id that it has used and take a prompt twice, so it is given neither as an argument.
	mayRestartItself bool
	// dialogDue means that the agent will draw its input box, and a moment later a dialog in its place.
	dialogDue bool
}

// continues reports whether the launch loads a conversation.
func (e *equipment) continues() bool { return e.resumed != "" || e.forked != "" }

// file puts a file on the desk, and returns its path.
func (e *equipment) file(name, text string) string {
	e.files[name] = text
	return e.desk.Path(name)
}

// link puts a link to a file on the desk, and returns its path.
func (e *equipment) link(name, target string) string {
	e.links[name] = target
	return e.desk.Path(name)
}

const (
	// guideStart parts a prompt from the guide that follows it.
	guideStart = "\n\n---\nYou run inside Director"
	// forkPrompt carries the guide to a fork that was given no prompt.
	forkPrompt = "Director: this conversation has been forked. Run nothing, and say in one line that you are ready."
)

// guideInPrompt is for an agent that takes the guide in no other way.
func (e *equipment) guideInPrompt() {
	if e.forked != "" {
		e.prompt = cmp.Or(e.prompt, forkPrompt)
	}
	e.prompt = WithGuide(e.prompt, e.guide)
}

// NeedsPromptForGuide reports whether the agent has no guide when it is launched without a prompt.
func (p *Profile) NeedsPromptForGuide() bool { return p.Adapter == "gemini" }

// WithGuide puts the guide after a prompt, unless that is empty or a command.
func WithGuide(prompt, guide string) string {
	if strings.TrimSpace(prompt) == "" || guide == "" || strings.HasPrefix(prompt, "/") {
		return prompt
	}
	return prompt + "\n\n---\n" + guide
}

func withoutGuide(prompt string) string {
	own, _, _ := strings.Cut(prompt, guideStart)
	return own
}

// useLetterbox is for an agent whose sandbox refuses sockets.
func (e *equipment) useLetterbox() {
	e.letterbox = filepath.Join(cmp.Or(e.env.Get("TMPDIR"), "/tmp"), "director-"+filepath.Base(string(e.desk)))
}

// makeDesk is called once the launch is known to be possible.
func (e *equipment) makeDesk(program string, prompted bool) error {
	e.file(launchRecordName, toJSON(launchRecord{
		Folder: e.folder, Program: program, Path: e.env.Get("PATH"), Launched: time.Now(), Letterbox: e.letterbox,
		Prompted: prompted, Resumed: e.continues(), DialogDue: e.dialogDue,
	}))
	err := e.desk.Make(e.files)
	for name, target := range e.links {
		err = cmp.Or(err, os.Symlink(target, e.desk.Path(name)))
	}
	return err
}

const launchRecordName = "places.json"

// launchRecord is the little that is kept of a launch's environment. A later daemon reads it too.
type launchRecord struct {
	Folder   string    `json:"folder"`
	Program  string    `json:"program"`
	Path     string    `json:"path"`
	Launched time.Time `json:"launched"`
	// Letterbox is the folder through which a sandboxed agent reaches the daemon.
	Letterbox string `json:"letterbox,omitempty"`
	// Prompted means that the agent will start a turn by itself.
	Prompted bool `json:"prompted"`
	// Resumed means that it has a conversation to load, its own or one that it forks.
	Resumed bool `json:"resumed"`
	// DialogDue means that its first input box is about to give way to a dialog.
	DialogDue bool `json:"dialog_due,omitempty"`
}
