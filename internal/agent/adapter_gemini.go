package agent

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/conversation"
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
	e.guideInPrompt()
	// It chooses a fork's id itself, and notes in the new log which file that came from.
	if e.forked != "" {
		e.source = e.link(geminiSource, findGeminiLog(e.folder, e.forked))
	}
	e.args = g.policy(e)
	trusted, decided := g.trusts(e, e.dir)
	if !decided && e.origin != "" {
		// It trusts by path, and a worktree is outside the folder of its repository.
		if trusted, _ = g.trusts(e, e.origin); trusted {
			e.args = append(e.args, "--skip-trust")
		}
	}
	// After a question of trust or a sign-in it starts itself again.
	settings, _ := readSettings(filepath.Join(e.folder, "settings.json"))
	e.mayRestartItself = !trusted || !bytes.Contains(settings, []byte("selectedType"))
	e.dialogDue = !trusted && !decided && g.asksForTrust(e, settings)
	return nil
}

// asksForTrust is false where the user has switched the question off.
func (gemini) asksForTrust(e *equipment, settings []byte) bool {
	return gjson.GetBytes(settings, "security.folderTrust.enabled").Type != gjson.False &&
		e.env.Get("GEMINI_CLI_TRUST_WORKSPACE") == "" && !slices.Contains(slices.Concat(e.command, e.own), "--skip-trust")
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

const geminiSource = "forked.jsonl"

func findGeminiLog(folder, id string) string {
	if logs, _ := (gemini{}).logs(folder, id); id != "" && len(logs) > 0 {
		return logs[len(logs)-1].Path()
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
	if g.loading && seen.Conversation == "" {
		if g.log.path = g.forkedLog(); g.log.path == "" {
			return Account{Loading: seen.Starting}
		}
		chat := readGeminiChat(g.log.path)
		return Account{Notes: desk.Notes{Conversation: chat.Conversation}, Loading: !chat.shownOn(seen.Lines)}
	}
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

// forkedLog is the log that names this launch's link as its source.
func (g *geminiFollower) forkedLog() string {
	for _, log := range glob(g.Folder, "tmp/*/chats/session-*.jsonl") {
		if writtenSince(log, g.Launched) && strings.HasSuffix(geminiFormat.At("", log).Head("content").Str, g.desk.Path(geminiSource)) {
			return log
		}
	}
	return ""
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

// readGeminiChat reads back to the last prompt, and to the last answer or error.
func readGeminiChat(path string) (c geminiChat) {
	log := geminiFormat.At("", path)
	c.Conversation = log.Head("sessionId").Str
	_ = log.Backward(conversation.End, func(r conversation.Record) bool {
		for _, e := range r.Entries {
			switch {
			case e.Text == "":
			case e.Kind == conversation.Prompt && c.prompt == "":
				c.prompt, c.prompted = e.Text, e.Time
			case e.Kind == conversation.Answer && c.Answer == "":
				c.Answer, c.TurnEnded = e.Text, e.Time
			case e.Kind == conversation.Error && c.Answer == "":
				c.Answer, c.TurnEnded, c.Trouble = e.Text, e.Time, fleet.TroubleAPIError
				if geminiLimit.MatchString(e.Text) {
					c.Trouble = fleet.TroubleUsageLimit
				}
			}
		}
		return c.prompt == "" || c.Answer == ""
	})
	return c
}
