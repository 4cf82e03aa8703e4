package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/home"
)

// AdapterName picks the code that knows an agent's own files and channels.
type AdapterName string

// adapter is what data cannot say about an agent. None ever writes to the agent's settings.
type adapter interface {
	// folder is where the agent keeps its settings and conversations.
	folder(env Env) string
	// equip gives a launch its guide, its hooks and the commands that it may run unasked.
	equip(k *kit) error
	// resumable reports whether the agent has kept the conversation. None keeps an empty one.
	resumable(folder, conversation string) bool
	// read gives what the agent's files say now.
	read(r *Reader, seen Seen) Account
	// wake starts a turn without typing, and reports whether it could.
	wake(ctx context.Context, r *Reader, conversation, message string) bool
}

var adapters = map[AdapterName]adapter{"claude": claude{}, "codex": codex{}, "gemini": gemini{}, "opencode": openCode{}}

// kit is a launch while its adapter equips it.
type kit struct {
	home   home.Home
	desk   desk.Desk
	folder string
	dir    string
	guide  string
	// resumed is the conversation that the launch continues, if any.
	resumed string

	// An adapter may change these.
	prompt    string
	args      []string
	env       Env
	files     map[string]string
	letterbox string
}

// file puts a file on the desk, and returns its path.
func (k *kit) file(name, text string) string {
	k.files[name] = text
	return k.desk.Path(name)
}

// layOut makes the desk, once the launch is known to be possible.
func (k *kit) layOut(program string, prompted bool) error {
	k.file(placesName, toJSON(places{
		Folder: k.folder, Program: program, Path: k.env.Get("PATH"), Launched: time.Now(), Letterbox: k.letterbox, Prompted: prompted, Resumed: k.resumed != "",
	}))
	return k.desk.Make(k.files)
}

const placesName = "places.json"

// places is the little that the daemon keeps of a launch's environment.
type places struct {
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

// Account is what an agent's own files say.
type Account struct {
	// Notes are its best word, which came by Source.
	desk.Notes
	Source fleet.Source
	// Hooks are a lesser word, which misses some changes.
	Hooks desk.Notes
	// Loading means that the agent only looks ready.
	Loading bool
}

// Seen is what other signals have shown, which helps to find the agent's files.
type Seen struct {
	Conversation string
	Title        string
	Lines        []string
	// TurnBegan is when the latest turn did, and Idle that it seems to be over.
	TurnBegan time.Time
	Idle      bool
	Starting  bool
}

// Reader reads the files of one launch. A nil one has none. Read must not be called concurrently.
type Reader struct {
	adapter adapter
	desk    desk.Desk
	places  places
	pid     int
	deaf    atomic.Bool

	// file is where the agent was last found to write, and searched when that was last looked for.
	file     string
	searched time.Time
	// version tells whether file has changed since it gave notes.
	version    string
	notes      desk.Notes
	lastStatus claudeStatus
	// loading is set until a resumed conversation is known to be back.
	loading bool
}

// NewReader returns nil for a profile with no adapter.
func NewReader(h home.Home, p *Profile, process fleet.Process) *Reader {
	r := &Reader{adapter: adapters[p.Adapter], desk: desk.Of(h, process.Launch), pid: process.PID}
	if r.adapter == nil || !readJSON(r.desk.Path(placesName), &r.places) {
		return nil
	}
	r.loading = r.places.Resumed
	return r
}

// Read gives what the files say now.
func (r *Reader) Read(seen Seen) Account { return r.adapter.read(r, seen) }

// Folders are those in which a change can come with no output. Some may not exist yet.
func (r *Reader) Folders() []string {
	if r == nil {
		return nil
	}
	if r.adapter == (claude{}) {
		return []string{string(r.desk), claude{}.statusFolder(r)}
	}
	return []string{string(r.desk)}
}

// Letterbox is the folder in which a sandboxed agent leaves its requests, if it has one.
func (r *Reader) Letterbox() string {
	if r == nil {
		return ""
	}
	return r.places.Letterbox
}

// Wake starts a turn through the agent's own channel, which leaves a draft alone. It reports false
// if the agent has none open.
func (r *Reader) Wake(ctx context.Context, conversation, message string) bool {
	return r != nil && !r.deaf.Load() && r.adapter.wake(ctx, r, conversation, message)
}

// GiveUpWaking is for a channel that takes messages and starts no turn.
func (r *Reader) GiveUpWaking() { r.deaf.Store(true) }

// reread parses the file only if it has changed.
func (r *Reader) reread(parse func(path string) desk.Notes) desk.Notes {
	info, err := os.Stat(r.file)
	if err != nil {
		return desk.Notes{}
	}
	if version := fmt.Sprint(r.file, info.Size(), info.ModTime().UnixNano()); version != r.version {
		r.version, r.notes = version, parse(r.file)
	}
	return r.notes
}

func readJSON[T any](path string, into *T) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, into) == nil
}

func toJSON[T any](value T) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(b.String())
}

// lastLines reads the end of a log, of which the first line may be a part.
func lastLines(path string, size int64) [][]byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	// A shorter file refuses this, and is read from its start.
	_, _ = file.Seek(-size, io.SeekEnd)
	data, _ := io.ReadAll(file)
	return bytes.Split(data, []byte("\n"))
}

// glob matches a pattern within a folder, whose own name may hold any character.
func glob(folder, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(folder), pattern)
	for i, path := range paths {
		paths[i] = filepath.Join(folder, path)
	}
	return paths
}
