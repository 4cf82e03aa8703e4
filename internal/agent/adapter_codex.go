package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pelletier/go-toml/v2"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/conversation"
)

// codex needs no hooks, which the user would have to review: Codex reports its state in OSC 7501,
// names its thread in the title, and logs its answers.
type codex struct{}

func init() { adapters["codex"] = codex{} }

func (codex) folder(env Env) string {
	return cmp.Or(env.Get("CODEX_HOME"), filepath.Join(env.Get("HOME"), ".codex"))
}

// codexSettings are those of the user's that a -c of Director's would replace, and so takes in.
type codexSettings struct {
	Instructions string `toml:"developer_instructions"`
	Shell        struct {
		Set struct {
			Path string `toml:"PATH"`
		} `toml:"set"`
	} `toml:"shell_environment_policy"`
}

var codexProfileFlag = regexp.MustCompile(`\x00(?:-p|--profile)[=\x00]?([^\x00]+)`)

func codexSettingsOf(e *equipment) (own codexSettings) {
	files := []string{"config.toml"}
	if profile := codexProfileFlag.FindStringSubmatch("\x00" + strings.Join(e.own, "\x00")); profile != nil {
		files = append(files, profile[1]+".config.toml")
	}
	for _, file := range files {
		data, _ := readSettings(filepath.Join(e.folder, file))
		_ = toml.Unmarshal(data, &own)
	}
	return own
}

func (codex) equip(e *equipment) error {
	own := codexSettingsOf(e)
	path := e.env.Get("PATH")
	if own.Shell.Set.Path != "" {
		path = e.home.Bin() + string(filepath.ListSeparator) + own.Shell.Set.Path
	}
	// The sandbox may write to the temporary folder as it is. Adding a folder would widen it, and
	// makes Codex exit where it is read-only.
	e.useLetterbox()
	e.args = []string{"-c", `tui.terminal_title=["activity","thread-id"]`}
	// Its shell is a login shell, which resets PATH, and it may be set to inherit nothing else.
	for _, variable := range append(e.home.Variables(), "PATH="+path, LetterboxVariable+"="+e.letterbox, SessionVariable+"="+e.env.Get(SessionVariable)) {
		name, value, _ := strings.Cut(variable, "=")
		e.args = append(e.args, "-c", "shell_environment_policy.set."+name+"="+toJSON(value))
	}
	if e.guide != "" {
		e.args = append(e.args, "-c", "developer_instructions="+toJSON(strings.TrimSpace(own.Instructions+"\n\n"+e.guide+"\n\n"+codexSandboxGuide)))
	}
	// A conversation keeps the instructions that it began with.
	if e.continues() {
		e.guideInPrompt()
	}
	return nil
}

const codexSandboxGuide = "The `director team` commands, reporting, mail and tasks work inside your sandbox. If another one says that it does not, ask to run it outside."

// findCodexLog finds a thread's log by its id, or the start of that.
func findCodexLog(folder, thread string) string {
	if logs := glob(folder, "sessions/*/*/*/rollout-*-"+thread+"*"); len(logs) > 0 {
		return logs[len(logs)-1]
	}
	return ""
}

func (codex) resumable(folder, conversation string) bool {
	return findCodexLog(folder, conversation) != ""
}

// codexThreadID matches as much of an id as a title has room for, or all of it.
var codexThreadID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{4,12}`)

type codexFollower struct {
	launched
	log logFile
	// searched is when the log was last looked for.
	searched time.Time
	// queueFailed means that this Codex has no working queue command.
	queueFailed atomic.Bool
}

func (codex) follow(l launched) follower { return &codexFollower{launched: l} }

func (c *codexFollower) read(seen Seen) Account {
	thread := codexThreadID.FindString(seen.Title)
	if thread == "" {
		return Account{}
	}
	// A thread has no log before its first turn.
	if !strings.Contains(c.log.path, thread) && (time.Since(c.searched) > time.Second || seen.Idle && c.searched.Before(seen.TurnBegan.Add(time.Second))) {
		c.log.path, c.searched = findCodexLog(c.Folder, thread), time.Now()
	}
	if !strings.Contains(c.log.path, thread) {
		return Account{Notes: desk.Notes{Conversation: thread}}
	}
	account := Account{EndDue: !seen.Idle}
	if seen.Idle {
		account.Notes = c.log.read(lastCodexTurn)
	}
	account.Conversation, account.Progressed = codexThreadOf(c.log.path), lastWritten(c.log.path)
	return account
}

// codexEntry is a line of a log.
type codexEntry struct {
	Timestamp time.Time
	Payload   struct {
		Type   string
		Answer string `json:"last_agent_message"`
		Error  *struct {
			Message string
			// Kind is a string, or an object for the kinds that have more to say.
			Kind json.RawMessage `json:"codex_error_info"`
		}
		Limits struct{ Primary, Secondary codexLimit } `json:"rate_limits"`
	}
}

type codexLimit struct {
	UsedPercent float64 `json:"used_percent"`
	ResetsAt    int64   `json:"resets_at"`
}

// reset is zero for a limit that is not used up.
func (l codexLimit) reset() time.Time {
	if l.UsedPercent < 100 || l.ResetsAt == 0 {
		return time.Time{}
	}
	return time.Unix(l.ResetsAt, 0)
}

func lastCodexTurn(log string) (end desk.Notes) {
	for line := range conversation.LinesBackward(log) {
		var entry codexEntry
		if !bytes.Contains(line, []byte(`"event_msg"`)) || json.Unmarshal(line, &entry) != nil {
			continue
		}
		switch event, limited := entry.Payload, end.Trouble == fleet.TroubleUsageLimit; {
		case limited && (event.Type == "token_count" || event.Type == "task_started"):
			end.LimitResets = latest(event.Limits.Primary.reset(), event.Limits.Secondary.reset())
			return end
		case limited || event.Type != "task_complete":
		case event.Error == nil:
			return desk.Notes{Answer: event.Answer, TurnEnded: entry.Timestamp}
		case string(event.Error.Kind) == `"usage_limit_exceeded"`:
			// The reset is in an earlier line of the same turn.
			end = desk.Notes{Answer: event.Error.Message, TurnEnded: entry.Timestamp, Trouble: fleet.TroubleUsageLimit}
		default:
			return desk.Notes{Answer: event.Error.Message, TurnEnded: entry.Timestamp, Trouble: fleet.TroubleAPIError}
		}
	}
	return end
}

// wake queues the message, which Codex looks for every ten seconds.
func (c *codexFollower) wake(ctx context.Context, conversation, message string) bool {
	if conversation == "" || c.queueFailed.Load() || findCodexLog(c.Folder, conversation) == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	queue := exec.CommandContext(ctx, c.Program, "queue", "--thread", conversation, "--message", message)
	queue.Dir = string(c.desk)
	queue.Env = []string{"CODEX_HOME=" + c.Folder, "PATH=" + c.Path, "HOME=" + os.Getenv("HOME")}
	if queue.Run() != nil {
		c.queueFailed.Store(true)
		return false
	}
	return true
}
