package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/text"
)

// gemini reads Gemini CLI's chat logs, since that takes no hooks per launch.
type gemini struct{}

func init() { adapters["gemini"] = gemini{} }

func (gemini) folder(env Env) string {
	return filepath.Join(cmp.Or(env.Get("GEMINI_CLI_HOME"), env.Get("HOME")), ".gemini")
}

func (g gemini) equip(e *equipment) error {
	// The only other ways in are the user's settings, and a folder that they must trust each time.
	if e.prompt != "" && e.guide != "" && !strings.HasPrefix(e.prompt, "/") {
		e.prompt += "\n\n---\n" + e.guide
	}
	e.args = g.policy(e)
	trusted, decided := g.trusts(e, e.dir)
	if !decided && e.origin != "" {
		// It trusts by path, and a worktree is outside the folder of its repository.
		if trusted, _ = g.trusts(e, e.origin); trusted {
			e.args = append(e.args, "--skip-trust")
		}
	}
	// After a question of trust or a sign-in it starts itself again, and then refuses the id that it has used.
	settings, _ := readSettings(filepath.Join(e.folder, "settings.json"))
	e.choosesOwnID = !trusted || !bytes.Contains(settings, []byte("selectedType"))
	return nil
}

// trusts reads the user's list of trusted folders, in which the longest entry that has a folder decides.
func (gemini) trusts(e *equipment, dir string) (trusted, decided bool) {
	var levels map[string]string
	readJSON(cmp.Or(e.env.Get("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(e.folder, "trustedFolders.json")), &levels)
	dir, _ = filepath.EvalSymlinks(dir)
	longest := 0
	for entry, level := range levels {
		folder := entry
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(entry)
		}
		folder, _ = filepath.EvalSymlinks(folder)
		if inside, err := filepath.Rel(folder, dir); err == nil && filepath.IsLocal(inside) && len(entry) > longest {
			trusted, longest = level != "DO_NOT_TRUST", len(entry)
		}
	}
	return trusted, longest > 0
}

// policy is given only where the user's own can be given too, since --policy takes their place.
func (gemini) policy(e *equipment) []string {
	for _, settings := range []string{
		filepath.Join(e.folder, "settings.json"), filepath.Join(e.dir, ".gemini", "settings.json"),
		e.env.Get("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), e.env.Get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"),
		"/etc/gemini-cli/settings.json", "/etc/gemini-cli/system-defaults.json",
		"/Library/Application Support/GeminiCli/settings.json", "/Library/Application Support/GeminiCli/system-defaults.json",
	} {
		if data, _ := readSettings(settings); bytes.Contains(data, []byte("policyPaths")) {
			return nil
		}
	}
	own := filepath.Join(e.folder, "policies")
	// The flag is split at commas.
	if strings.Contains(own+string(e.desk), ",") {
		return nil
	}
	policy := fmt.Sprintf("[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = %s\ndecision = \"allow\"\npriority = 0\n", toJSON(e.unasked))
	return []string{"--policy=" + own, "--policy=" + e.file("policy.toml", policy)}
}

func findGeminiLog(folder, conversation string) string {
	for _, log := range slices.Backward(glob(folder, fmt.Sprintf("tmp/*/chats/session-*-%.8s.jsonl", conversation))) {
		if readGeminiChat(log).Conversation == conversation {
			return log
		}
	}
	return ""
}

func (gemini) resumable(folder, conversation string) bool {
	return readGeminiChat(findGeminiLog(folder, conversation)).prompt != ""
}

type geminiFollower struct {
	launched
	log logFile
	// foundInTurn is when the turn began in which the log was last found on the screen.
	foundInTurn time.Time
	// loading is set until a resumed conversation is known to be back.
	loading bool
}

func (gemini) follow(l launched) follower { return &geminiFollower{launched: l, loading: l.Resumed} }

func (g *geminiFollower) read(seen Seen) Account {
	if !seen.Idle && seen.Conversation == "" {
		return Account{Notes: desk.Notes{Conversation: readGeminiChat(g.logOnScreen(seen)).Conversation}}
	} else if !seen.Idle {
		return Account{Notes: desk.Notes{Progressed: lastWritten(g.log.path)}, EndDue: true}
	}
	if g.log.path == "" && seen.Conversation != "" {
		g.log.path = findGeminiLog(g.Folder, seen.Conversation)
	}
	// Its input box comes before the history that it resumes, and a prompt would go without that.
	g.loading = g.loading && seen.Starting && !readGeminiChat(g.log.path).shownOn(seen.Lines)
	if g.loading {
		return Account{Loading: true}
	}
	if !g.foundInTurn.Equal(seen.TurnBegan) && !writtenSince(g.log.path, seen.TurnBegan) {
		if other := g.logOnScreen(seen); other != "" {
			g.log.path, g.foundInTurn = other, seen.TurnBegan
		}
	}
	return Account{Notes: g.log.read(func(log string) desk.Notes { return readGeminiChat(log).Notes })}
}

// geminiTitleLag is how long after a prompt is logged its turn may be seen to begin.
const geminiTitleLag = 2 * time.Second

func writtenSince(log string, moment time.Time) bool { return lastWritten(log).After(moment) }

// logOnScreen finds the log that took over after /clear or /resume. Other agents may share the
// folder, so it is the one whose words are on this screen, and whose turn began nearest to this one.
func (g *geminiFollower) logOnScreen(seen Seen) (found string) {
	if seen.TurnBegan.IsZero() {
		return ""
	}
	logs := glob(filepath.Dir(g.log.path), "session-*.jsonl")
	if g.log.path == "" {
		logs = glob(g.Folder, "tmp/*/chats/session-*.jsonl")
	}
	nearest := 5 * geminiTitleLag
	for _, log := range logs {
		if !writtenSince(log, seen.TurnBegan.Add(-geminiTitleLag)) {
			continue
		}
		chat := readGeminiChat(log)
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

// geminiChat is the end of a log.
type geminiChat struct {
	desk.Notes
	prompt   string
	prompted time.Time
}

func (c geminiChat) shownOn(lines []string) bool {
	shown := letters(text.Plain(strings.Join(lines, "")))
	return slices.ContainsFunc([]string{c.prompt, c.Answer}, func(words string) bool {
		tail := []rune(letters(words))
		return len(tail) > 0 && strings.Contains(shown, string(tail[max(0, len(tail)-40):]))
	})
}

var geminiLimit = regexp.MustCompile(`(?i)quota|usage limit`)

func readGeminiChat(log string) (c geminiChat) {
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
			c.Answer, c.TurnEnded, c.Trouble = answer, entry.Timestamp, ""
		// Its own commands log their errors too, and those end no turn.
		case entry.Type == "error" && json.Unmarshal(entry.Content, &answer) == nil && strings.HasPrefix(answer, "[API Error"):
			c.Answer, c.TurnEnded, c.Trouble = answer, entry.Timestamp, fleet.TroubleAPIError
			if geminiLimit.MatchString(answer) {
				c.Trouble = fleet.TroubleUsageLimit
			}
		case entry.Type == "user" && json.Unmarshal(entry.Content, &parts) == nil && len(parts) > 0:
			if prompt := parts[0].Text; prompt != "" && !strings.HasPrefix(prompt, "<session_context>") {
				c.prompt, c.prompted = prompt, entry.Timestamp
			}
		}
	}
	return c
}
