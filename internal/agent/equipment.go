package agent

import (
	"cmp"
	"path/filepath"
	"time"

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
	// own are the arguments that the user gave.
	own   []string
	guide string
	// unasked are the commands that the agent may run without approval.
	unasked []string
	// resumed is the conversation that the launch continues, if any.
	resumed string

	// An adapter may change these.
	prompt    string
	args      []string
	env       Env
	files     map[string]string
	letterbox string
	// choosesOwnID keeps Director from choosing the id of a new conversation.
	choosesOwnID bool
}

// file puts a file on the desk, and returns its path.
func (e *equipment) file(name, text string) string {
	e.files[name] = text
	return e.desk.Path(name)
}

// useLetterbox is for an agent whose sandbox refuses sockets.
func (e *equipment) useLetterbox() {
	e.letterbox = filepath.Join(cmp.Or(e.env.Get("TMPDIR"), "/tmp"), "director-"+filepath.Base(string(e.desk)))
}

// makeDesk is called once the launch is known to be possible.
func (e *equipment) makeDesk(program string, prompted bool) error {
	e.file(launchRecordName, toJSON(launchRecord{
		Folder: e.folder, Program: program, Path: e.env.Get("PATH"), Launched: time.Now(), Letterbox: e.letterbox, Prompted: prompted, Resumed: e.resumed != "",
	}))
	return e.desk.Make(e.files)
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
	Resumed  bool `json:"resumed"`
}
