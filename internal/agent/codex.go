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
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"director/internal/agent/desk"
)

// codex needs no hooks, which the user would have to review: Codex reports its state in OSC 7501,
// names its thread in the title, and logs its answers.
type codex struct{}

func (codex) folder(env Env) string {
	return cmp.Or(env.Get("CODEX_HOME"), filepath.Join(env.Get("HOME"), ".codex"))
}

func (codex) equip(k *kit) error {
	// A -c replaces the user's own value, so that goes into ours.
	var own struct {
		Instructions string `toml:"developer_instructions"`
		Shell        struct {
			Set struct {
				Path string `toml:"PATH"`
			} `toml:"set"`
		} `toml:"shell_environment_policy"`
	}
	if data, err := os.ReadFile(filepath.Join(k.folder, "config.toml")); err == nil {
		_ = toml.Unmarshal(data, &own)
	}
	path := k.env.Get("PATH")
	if own.Shell.Set.Path != "" {
		path = k.home.Bin() + string(filepath.ListSeparator) + own.Shell.Set.Path
	}
	// The sandbox may write to the temporary folder as it is. Adding a folder would widen it, and
	// makes Codex exit where it is read-only.
	k.letterbox = filepath.Join(cmp.Or(k.env.Get("TMPDIR"), "/tmp"), "director-"+filepath.Base(string(k.desk)))
	k.args = []string{"-c", `tui.terminal_title=["activity","thread-id"]`}
	// Its shell is a login shell, which resets PATH, and it may be set to inherit nothing else.
	for _, variable := range append(k.home.Variables(), "PATH="+path, LetterboxVariable+"="+k.letterbox, SessionVariable+"="+k.env.Get(SessionVariable)) {
		name, value, _ := strings.Cut(variable, "=")
		k.args = append(k.args, "-c", "shell_environment_policy.set."+name+"="+toJSON(value))
	}
	if k.guide != "" {
		k.args = append(k.args, "-c", "developer_instructions="+toJSON(strings.TrimSpace(own.Instructions+"\n\n"+k.guide+"\n\n"+sandboxGuide)))
	}
	return nil
}

const sandboxGuide = "Reporting, mail and tasks work inside your sandbox. Commands that start, stop, prompt, answer or wait for a session do not: ask to run those outside it."

// log finds a thread's log by its id, or the start of that.
func (codex) log(folder, thread string) string {
	if logs := glob(folder, "sessions/*/*/*/rollout-*-"+thread+"*"); len(logs) > 0 {
		return logs[len(logs)-1]
	}
	return ""
}

func (c codex) resumable(folder, conversation string) bool { return c.log(folder, conversation) != "" }

// threadID matches as much of an id as a title has room for, or all of it.
var threadID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{4,12}`)

func (c codex) read(r *Reader, seen Seen) Account {
	thread := threadID.FindString(seen.Title)
	if thread == "" {
		return Account{}
	}
	// A thread has no log before its first turn.
	if !strings.Contains(r.file, thread) && (time.Since(r.searched) > time.Second || seen.Idle && r.searched.Before(seen.TurnBegan.Add(time.Second))) {
		r.file, r.searched = c.log(r.places.Folder, thread), time.Now()
	}
	if !strings.Contains(r.file, thread) {
		return Account{Notes: desk.Notes{Conversation: thread}}
	}
	var notes desk.Notes
	if seen.Idle {
		notes = r.reread(c.lastTurn)
	}
	notes.Conversation = threadID.FindString(filepath.Base(r.file))
	return Account{Notes: notes}
}

func (codex) lastTurn(log string) desk.Notes {
	for _, line := range slices.Backward(lastLines(log, 256<<10)) {
		var entry struct {
			Timestamp time.Time
			Payload   struct {
				Type   string
				Answer string `json:"last_agent_message"`
				Error  struct{ Message string }
			}
		}
		if bytes.Contains(line, []byte(`"task_complete"`)) && json.Unmarshal(line, &entry) == nil && entry.Payload.Type == "task_complete" {
			return desk.Notes{Answer: cmp.Or(entry.Payload.Answer, entry.Payload.Error.Message), TurnEnded: entry.Timestamp}
		}
	}
	return desk.Notes{}
}

// wake queues the message, which Codex looks for every ten seconds.
func (c codex) wake(ctx context.Context, r *Reader, conversation, message string) bool {
	if conversation == "" || !c.resumable(r.places.Folder, conversation) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	queue := exec.CommandContext(ctx, r.places.Program, "queue", "--thread", conversation, "--message", message)
	queue.Dir = string(r.desk)
	queue.Env = []string{"CODEX_HOME=" + r.places.Folder, "PATH=" + r.places.Path, "HOME=" + os.Getenv("HOME")}
	if queue.Run() != nil {
		r.GiveUpWaking()
		return false
	}
	return true
}
