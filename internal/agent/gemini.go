package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"director/internal/agent/desk"
	"director/internal/api"
	"director/internal/text"
)

// gemini reads Gemini CLI's chat logs, since that takes no hooks per launch.
type gemini struct{}

func (gemini) folder(env Env) string {
	return filepath.Join(cmp.Or(env.Get("GEMINI_CLI_HOME"), env.Get("HOME")), ".gemini")
}

func (g gemini) equip(k *kit) error {
	// The only other ways in are the user's settings, and a folder that they must trust each time.
	if k.prompt != "" && k.guide != "" && !strings.HasPrefix(k.prompt, "/") {
		k.prompt += "\n\n---\n" + k.guide
	}
	k.args = g.policy(k)
	return nil
}

// policy is given only where the user's own can be given too, since --policy takes their place.
func (gemini) policy(k *kit) []string {
	for _, settings := range []string{
		filepath.Join(k.folder, "settings.json"), filepath.Join(k.dir, ".gemini", "settings.json"),
		k.env.Get("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), k.env.Get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"),
		"/etc/gemini-cli/settings.json", "/etc/gemini-cli/system-defaults.json",
		"/Library/Application Support/GeminiCli/settings.json", "/Library/Application Support/GeminiCli/system-defaults.json",
	} {
		if data, _ := os.ReadFile(settings); bytes.Contains(data, []byte("policyPaths")) {
			return nil
		}
	}
	own := filepath.Join(k.folder, "policies")
	// The flag is split at commas.
	if strings.Contains(own+string(k.desk), ",") {
		return nil
	}
	policy := fmt.Sprintf("[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = %s\ndecision = \"allow\"\npriority = 0\n", toJSON(api.UnaskedCommands()))
	return []string{"--policy=" + own, "--policy=" + k.file("policy.toml", policy)}
}

func (gemini) log(folder, conversation string) string {
	for _, log := range slices.Backward(glob(folder, fmt.Sprintf("tmp/*/chats/session-*-%.8s.jsonl", conversation))) {
		if readChat(log).Conversation == conversation {
			return log
		}
	}
	return ""
}

func (g gemini) resumable(folder, conversation string) bool {
	return readChat(g.log(folder, conversation)).prompt != ""
}

func (g gemini) read(r *Reader, seen Seen) Account {
	if !seen.Idle {
		return Account{}
	}
	if r.file == "" && seen.Conversation != "" {
		r.file = g.log(r.places.Folder, seen.Conversation)
	}
	// Its input box comes before the history that it resumes, and a prompt would go without that.
	if r.loading = r.loading && seen.Starting && !readChat(r.file).shownOn(seen.Lines); r.loading {
		return Account{Loading: true}
	}
	if !r.searched.Equal(seen.TurnBegan) && !g.wroteSince(r.file, seen.TurnBegan) {
		if other := g.logOnScreen(r, seen); other != "" {
			r.file, r.searched = other, seen.TurnBegan
		}
	}
	return Account{Notes: r.reread(func(log string) desk.Notes { return readChat(log).Notes })}
}

// titleLag is how long after a prompt is logged its turn may be seen to begin.
const titleLag = 2 * time.Second

func (gemini) wroteSince(log string, moment time.Time) bool {
	info, err := os.Stat(log)
	return err == nil && info.ModTime().After(moment)
}

// logOnScreen finds the log that took over after /clear or /resume. Other agents may share the
// folder, so it is the one whose words are on this screen, and whose turn began nearest to this one.
func (g gemini) logOnScreen(r *Reader, seen Seen) (found string) {
	if seen.TurnBegan.IsZero() {
		return ""
	}
	logs := glob(filepath.Dir(r.file), "session-*.jsonl")
	if r.file == "" {
		logs = glob(r.places.Folder, "tmp/*/chats/session-*.jsonl")
	}
	nearest := 5 * titleLag
	for _, log := range logs {
		if !g.wroteSince(log, seen.TurnBegan.Add(-titleLag)) {
			continue
		}
		chat := readChat(log)
		if off := chat.prompted.Sub(seen.TurnBegan).Abs(); off < nearest && chat.shownOn(seen.Lines) {
			found, nearest = log, off
		}
	}
	return found
}

// letters is what wrapping and markdown leave of a text.
func letters(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

// chat is the end of a log.
type chat struct {
	desk.Notes
	prompt   string
	prompted time.Time
}

func (c chat) shownOn(lines []string) bool {
	shown := letters(text.Plain(strings.Join(lines, "")))
	return slices.ContainsFunc([]string{c.prompt, c.Answer}, func(words string) bool {
		tail := []rune(letters(words))
		return len(tail) > 0 && strings.Contains(shown, string(tail[max(0, len(tail)-40):]))
	})
}

func readChat(log string) (c chat) {
	file, err := os.Open(log)
	if err != nil {
		return c
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Buffer(nil, 64<<20); lines.Scan(); {
		var entry struct {
			SessionID, Type string
			Timestamp       time.Time
			Content         json.RawMessage
		}
		var answer string
		var parts []struct{ Text string }
		switch {
		case json.Unmarshal(lines.Bytes(), &entry) != nil:
		case entry.SessionID != "":
			c.Conversation = entry.SessionID
		case entry.Type == "gemini" && json.Unmarshal(entry.Content, &answer) == nil && answer != "":
			c.Answer, c.TurnEnded = answer, entry.Timestamp
		case entry.Type == "user" && json.Unmarshal(entry.Content, &parts) == nil && len(parts) > 0:
			if prompt := parts[0].Text; prompt != "" && !strings.HasPrefix(prompt, "<session_context>") {
				c.prompt, c.prompted = prompt, entry.Timestamp
			}
		}
	}
	return c
}

func (gemini) wake(context.Context, *Reader, string, string) bool { return false }
