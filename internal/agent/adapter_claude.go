package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/conversation"
)

// claude follows Claude Code by its status file, and learns its answers from hooks.
type claude struct{}

func init() { adapters["claude"], HookCommands["_note"] = claude{}, noteClaudeHook }

func (claude) folder(env Env) string {
	return cmp.Or(env.Get("CLAUDE_CONFIG_DIR"), filepath.Join(env.Get("HOME"), ".claude"))
}

type claudeHook struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Rewake  bool   `json:"asyncRewake,omitempty"`
	Seconds int    `json:"timeout"`
}

// longestHook is just under what a JavaScript timer can count, in seconds.
const longestHook = 2_000_000

func (claude) equip(e *equipment) error {
	command := func(verb string) string {
		return shellquote.Join("exec", e.home.Executable(), verb, string(e.desk))
	}
	note := claudeHook{Type: "command", Command: command("_note"), Seconds: 10}
	// This one waits in the background, and starts a turn by exiting with status 2.
	await := claudeHook{Type: "command", Command: command("_await"), Rewake: true, Seconds: longestHook}
	type group struct {
		Hooks []claudeHook `json:"hooks"`
	}
	var settings struct {
		Hooks      map[string][]group `json:"hooks"`
		StatusLine struct {
			Type    string `json:"type"`
			Command string `json:"command"`
		} `json:"statusLine"`
		Permissions struct {
			Allow []string `json:"allow"`
		} `json:"permissions"`
		Sandbox struct {
			Filesystem struct {
				AllowWrite []string `json:"allowWrite"`
			} `json:"filesystem"`
		} `json:"sandbox"`
	}
	// This turns no sandbox on. One that the user has refuses sockets.
	e.useLetterbox()
	e.env, settings.Sandbox.Filesystem.AllowWrite = e.env.With(LetterboxVariable+"="+e.letterbox), []string{e.letterbox}
	settings.StatusLine.Type, settings.StatusLine.Command = "command", command("_status")
	e.file(claudeSources, toJSON(claudeSettingsFiles(e)))
	settings.Hooks = map[string][]group{}
	for _, event := range []string{"UserPromptSubmit", "PermissionRequest", "PostToolUse"} {
		settings.Hooks[event] = []group{{[]claudeHook{note}}}
	}
	for _, event := range []string{"SessionStart", "Stop", "StopFailure"} {
		settings.Hooks[event] = []group{{[]claudeHook{note, await}}}
	}
	// A conversation that is resumed or forked keeps its old system prompt, and hears what a hook prints as it starts.
	if e.continues() && e.guide != "" {
		guide := claudeHook{Type: "command", Command: shellquote.Join("exec", "cat", e.file("guide.md", newerGuide+e.guide)), Seconds: 10}
		settings.Hooks["SessionStart"] = append(settings.Hooks["SessionStart"], group{[]claudeHook{guide}})
	}
	for _, free := range e.unasked {
		settings.Permissions.Allow = append(settings.Permissions.Allow, "Bash("+free+" *)")
	}
	e.args = []string{"--settings", e.file("settings.json", toJSON(settings))}
	if e.guide != "" {
		e.args = append(e.args, "--append-system-prompt", e.guide)
	}
	return nil
}

const newerGuide = "This replaces what you were told of Director before.\n\n"

func (claude) resumable(folder, conversation string) bool {
	return len(glob(folder, "projects/*/"+conversation+".jsonl")) > 0
}

type claudeStatus struct {
	SessionID, Status, WaitingFor string
	// StartedAt is in milliseconds.
	StartedAt int64
}

type claudeFollower struct {
	launched
	statusFile string
	// searched is when the status file was last looked for.
	searched   time.Time
	lastStatus claudeStatus
}

func (claude) follow(l launched) follower {
	return &claudeFollower{launched: l, statusFile: filepath.Join(l.Folder, "sessions", strconv.Itoa(l.pid)+".json")}
}

func (c *claudeFollower) files() []string { return []string{c.statusFile} }

func (c *claudeFollower) read(seen Seen) Account {
	hooks := c.desk.Notes()
	account := Account{Notes: hooks, Source: FromStatusFile, Hooks: hooks}
	account.State, account.Kind, account.Detail, account.Progressed = "", "", "", lastWritten(hooks.Log)
	// It does not wait for the hook of a failure, and runs none after an interrupt.
	interrupted := func(line string) bool { return strings.Contains(line, "Interrupted") }
	account.EndDue = hooks.State == fleet.Working && !slices.ContainsFunc(seen.Lines, interrupted)
	status, found := c.status(cmp.Or(hooks.Conversation, seen.Conversation))
	// The file can be caught half written.
	if _, err := os.Stat(c.statusFile); !found && err == nil {
		status = c.lastStatus
	}
	c.lastStatus = status
	account.Conversation = cmp.Or(status.SessionID, hooks.Conversation)
	switch status.Status {
	case "idle", "shell":
		account.State = fleet.Ready
	case "busy":
		account.State = fleet.Working
	case "waiting":
		account.State, account.Kind = fleet.Blocked, fleet.Permission
		switch status.WaitingFor {
		case "input needed":
			account.Kind = fleet.Question
		case "dialog open": // One of its own menus, which only the screen tells apart.
			account.Kind = ""
		}
		if hooks.Kind == account.Kind {
			account.Detail = hooks.Detail
		}
	}
	return account
}

// status finds the file by the process id, or behind a wrapper script by the conversation.
func (c *claudeFollower) status(conversation string) (claudeStatus, bool) {
	read := func(path string) (status claudeStatus, ok bool) {
		// A killed agent leaves its file behind.
		if !readJSON(path, &status) || status.StartedAt < c.Launched.UnixMilli() {
			return claudeStatus{}, false
		}
		return status, true
	}
	if status, ok := read(c.statusFile); ok || time.Since(c.searched) < time.Second {
		return status, ok
	}
	c.searched = time.Now()
	for _, path := range glob(c.Folder, "sessions/*.json") {
		if status, ok := read(path); ok && status.SessionID == conversation {
			c.statusFile = path
			return status, true
		}
	}
	return claudeStatus{}, false
}

func (c *claudeFollower) wake(_ context.Context, _, message string) bool { return c.desk.Ring(message) }

// claudeEvent is what a hook is given.
type claudeEvent struct {
	Name         string `json:"hook_event_name"`
	Conversation string `json:"session_id"`
	Source       string `json:"source"`
	SubAgent     string `json:"agent_id"`
	Answer       string `json:"last_assistant_message"`
	Error        string `json:"error"`
	Log          string `json:"transcript_path"`
	Tool         string `json:"tool_name"`
	Input        struct {
		Command   string `json:"command"`
		File      string `json:"file_path"`
		Questions []struct{ Question string }
	} `json:"tool_input"`
	refusal claudeRefusal
}

// noteClaudeHook writes down the event that one of Claude Code's hooks was given.
func noteClaudeHook(d desk.Desk, input io.Reader) error {
	data, err := io.ReadAll(input)
	if err != nil {
		return err
	}
	// A tool's input can have any shape, and what does fit is enough.
	var event claudeEvent
	_ = json.Unmarshal(data, &event)
	now := time.Now()
	if event.Name == "StopFailure" && event.Error == claudeRateLimit {
		event.refusal = awaitClaudeRefusal(event.Log, now)
	}
	if event.Name == "SessionStart" && (event.Source == "startup" || event.Source == "clear") {
		err = beginClaudeFigures(d, event.Conversation, now)
	}
	return cmp.Or(d.Note(func(notes *desk.Notes) { event.apply(notes, now) }), err)
}

// claudeRateLimit is the error of a usage limit, and of any other 429.
const claudeRateLimit = "rate_limit"

// claudeRefusal is the line of a transcript that stands for an answer after an API error.
type claudeRefusal struct {
	Type, Error, APIError string
	Timestamp             time.Time
	QuotaLimits           struct{ ResetsAt int64 }
}

// awaitClaudeRefusal finds the refusal that has just ended a turn. That is written a moment after the hook
// starts, and until then the transcript may end on an earlier error.
func awaitClaudeRefusal(log string, now time.Time) claudeRefusal {
	for ; time.Since(now) < 2*time.Second; time.Sleep(20 * time.Millisecond) {
		for line := range conversation.LinesBackward(log) {
			var entry claudeRefusal
			if json.Unmarshal(line, &entry) != nil || entry.Type != "assistant" && entry.Type != "user" {
				continue
			}
			if entry.Error == claudeRateLimit && now.Sub(entry.Timestamp) < 10*time.Second {
				return entry
			}
			break
		}
	}
	return claudeRefusal{}
}

// trouble tells a usage limit, with its reset if that is known, from any other error.
func (r claudeRefusal) trouble() (fleet.Trouble, time.Time) {
	switch {
	case r.APIError != "usage_limit_reached":
		return fleet.TroubleAPIError, time.Time{}
	case r.QuotaLimits.ResetsAt == 0:
		return fleet.TroubleUsageLimit, time.Time{}
	}
	return fleet.TroubleUsageLimit, time.Unix(r.QuotaLimits.ResetsAt, 0)
}

func (e claudeEvent) apply(n *desk.Notes, now time.Time) {
	if n.Conversation == "" || e.Name == "SessionStart" && e.Source != "startup" {
		n.Conversation = e.Conversation
	}
	// Another conversation is an agent that this one runs as a tool.
	if e.Conversation != n.Conversation {
		return
	}
	n.Log = cmp.Or(e.Log, n.Log)
	set := func(state fleet.State, kind fleet.Dialog, detail string) {
		n.State, n.Kind, n.Detail = state, kind, detail
	}
	switch {
	case e.Name == "PermissionRequest" && len(e.Input.Questions) > 0:
		set(fleet.Blocked, fleet.Question, e.Input.Questions[0].Question)
	case e.Name == "PermissionRequest":
		set(fleet.Blocked, fleet.Permission, strings.TrimSuffix(e.Tool+": "+cmp.Or(e.Input.Command, e.Input.File), ": "))
	case e.SubAgent != "" && n.State != fleet.Blocked:
	case e.Name == "SessionStart" && e.Source != "compact":
		set(fleet.Ready, "", "")
	case e.Name == "UserPromptSubmit" || e.Name == "PostToolUse":
		set(fleet.Working, "", "")
	case e.Name == "Stop":
		set(fleet.Ready, "", "")
		n.Answer, n.TurnEnded, n.Trouble, n.LimitResets = e.Answer, now, "", time.Time{}
	case e.Name == "StopFailure":
		set(fleet.Ready, "", "")
		n.Answer, n.TurnEnded = cmp.Or(e.Answer, e.Error), now
		n.Trouble, n.LimitResets = e.refusal.trouble()
	}
}
