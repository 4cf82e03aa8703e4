package agent

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"director/internal/agent/desk"
	"director/internal/conversation"
	"director/internal/system/proc"
)

// copilot follows Copilot CLI by its lock files and its log. Its state is on its screen.
type copilot struct{}

func init() { adapters["copilot"], HookCommands["_allow"] = copilot{}, allowCopilotCommand }

func (copilot) folder(env Env) string {
	return cmp.Or(env.Get("COPILOT_HOME"), filepath.Join(env.Get("HOME"), ".copilot"))
}

const (
	copilotInstructions = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"
	copilotFree         = "free.json"
)

func (c copilot) equip(e *equipment) error {
	// A session that Copilot CLI spawns is handed that one's guide.
	folders := slices.DeleteFunc(strings.Split(e.env.Get(copilotInstructions), ","), func(folder string) bool {
		return folder == "" || strings.HasPrefix(folder, desk.Folder(e.home))
	})
	if strings.Contains(string(e.desk), ",") {
		e.guideInPrompt()
	} else {
		e.file(".github/instructions/director.instructions.md", e.guide)
		e.env = e.env.With(copilotInstructions + "=" + strings.Join(append(folders, string(e.desk)), ","))
	}
	// Its own rules can allow only all of director's commands or none, so a hook tells them apart.
	if !c.mayDeny(e) {
		hook := shellquote.Join("exec", e.home.Executable(), "_allow", string(e.desk))
		e.file(copilotFree, toJSON(e.unasked))
		e.file("plugin/hooks.json", `{"version":1,"hooks":{"permissionRequest":[{"type":"command","bash":`+toJSON(hook)+`}]}}`)
		e.args = []string{"--plugin-dir", filepath.Dir(e.file("plugin/plugin.json", `{"name":"director","hooks":"hooks.json"}`))}
	}
	return nil
}

var copilotDenial = regexp.MustCompile(`(?i)"permissionRequest"|"deny"\s*:\s*\[[^\]]*(director|(shell|bash)(\(\*\))?")`)

// mayDeny reports whether the user has a hook or a rule that Director's hook could overrule.
func (copilot) mayDeny(e *equipment) bool {
	files := []string{"/etc/github-copilot/managed-settings.json", "/Library/Application Support/GitHubCopilot/managed-settings.json"}
	for _, pattern := range []string{"settings.json", "config.json", "hooks/*.json", "installed-plugins/*/*/hooks.json", "installed-plugins/*/*/hooks/*.json"} {
		files = append(files, glob(e.folder, pattern)...)
	}
	for dir := e.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		files = slices.Concat(files, glob(dir, ".github/hooks/*.json"), glob(dir, ".github/copilot/settings*.json"))
		if dir != e.env.Get("HOME") {
			files = append(files, glob(dir, ".claude/settings*.json")...)
		}
	}
	return slices.ContainsFunc(files, func(path string) bool {
		data, _ := readSettings(path)
		return copilotDenial.Match(data)
	})
}

// allowCopilotCommand is the hook. It says nothing of any other command, which leaves that to the user's rules.
func allowCopilotCommand(d desk.Desk, input io.Reader) error {
	request, err := io.ReadAll(input)
	var free []string
	if err != nil || gjson.GetBytes(request, "toolName").Str != "bash" || !readJSON(d.Path(copilotFree), &free) ||
		!runsOnly(free, gjson.GetBytes(request, "toolInput.command").Str) {
		return err
	}
	// A wrapper may have added the rule.
	if !slices.ContainsFunc(proc.Ancestors(os.Getpid()), func(p proc.Process) bool { return deniesDirector(p.Arguments()) }) {
		_, err = fmt.Println(`{"behavior":"allow"}`)
	}
	return err
}

var copilotShellRule = regexp.MustCompile(`(?i)\bshell(\(\s*(director|:?\*|\))|\s*(,|$))`)

func deniesDirector(args []string) (denies bool) {
	option := ""
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			option, _, _ = strings.Cut(arg, "=")
		}
		denies = denies || option == "--deny-tool" && copilotShellRule.MatchString(arg)
	}
	return denies
}

// plainArguments are words and quotations in which a shell expands nothing, and then the end or an &&.
var plainArguments = regexp.MustCompile(`\A(?: +(?:[\w@%+=:,./-]|'[^']*'|"(?:[^"\\$` + "`" + `]|\\.)*")+)* *(\z|&& *)`)

// runsOnly reports whether a shell would run nothing for a line but some of the commands.
func runsOnly(commands []string, line string) bool {
	return slices.ContainsFunc(commands, func(command string) bool {
		rest, named := strings.CutPrefix(line, command)
		match := plainArguments.FindStringSubmatch(rest)
		return named && match != nil && (match[1] == "" || runsOnly(commands, rest[len(match[0]):]))
	})
}

const copilotForkTimeout = 20 * time.Second

// copy asks the server that Copilot CLI has for its SDK, as it has no argument that forks.
func (copilot) copy(e *equipment) (string, error) {
	path, err := e.env.lookPath(e.command[0], e.dir)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), copilotForkTimeout)
	defer cancel()
	server := exec.CommandContext(ctx, path, slices.Concat(e.command[1:], []string{"--server", "--stdio"})...)
	server.Dir, server.Env = e.dir, e.env.Outside().With("COPILOT_HOME="+e.folder)
	requests, inErr := server.StdinPipe()
	replies, outErr := server.StdoutPipe()
	if err := cmp.Or(inErr, outErr, server.Start()); err != nil {
		return "", err
	}
	// It ends with its input. Its launcher's child would outlive a kill, and keep the pipes open.
	context.AfterFunc(ctx, func() { _, _ = requests.Close(), replies.Close() })
	request := `{"jsonrpc":"2.0","id":1,"method":"sessions.fork","params":{"sessionId":` + toJSON(e.forked) + `}}`
	fmt.Fprintf(requests, "Content-Length: %d\r\n\r\n%s", len(request), request)
	reply, err := awaitReply(bufio.NewReader(replies))
	_, _ = requests.Close(), server.Wait()
	id := reply.Get("result.sessionId").Str
	if err == nil && id == "" {
		err = errors.New(cmp.Or(reply.Get("error.message").Str, "its server named no copy"))
	}
	return id, err
}

// awaitReply reads JSON-RPC messages up to the first that is no notification.
func awaitReply(messages *bufio.Reader) (gjson.Result, error) {
	for {
		header, err := textproto.NewReader(messages).ReadMIMEHeader()
		if err != nil {
			return gjson.Result{}, fmt.Errorf("its server did not reply: %w", err)
		}
		length, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
		body, err := io.ReadAll(io.LimitReader(messages, length))
		if message := gjson.ParseBytes(body); err != nil || !message.Get("method").Exists() {
			return message, err
		}
	}
}

func copilotLog(folder, id string) string {
	return filepath.Join(folder, "session-state", id, "events.jsonl")
}

func (copilot) resumable(folder, id string) bool {
	return copilotFormat.At(id, copilotLog(folder, id)).FirstPrompt() != ""
}

func copilotClaims(folder string, pid int) []claim {
	var all []claim
	for _, path := range glob(folder, "session-state/*/inuse.*.lock") {
		holder, _ := strconv.Atoi(strings.Split(filepath.Base(path), ".")[1])
		all = append(all, claim{path, filepath.Base(filepath.Dir(path)), holder})
	}
	return claimsOf(pid, all)
}

func (copilot) openIn(folder string, process proc.Process) []string {
	return conversationsOf(copilotClaims(folder, process.PID))
}

type copilotFollower struct {
	launched launched
	turnLog
	claim claim
	// searched is the turn, and the part of it, in which the claim was last looked for.
	searched struct {
		turn time.Time
		over bool
	}
}

func (copilot) follow(l launched) follower {
	return &copilotFollower{launched: l, turnLog: turnLog{format: &copilotFormat}}
}

func (*copilotFollower) wake(context.Context, string, string) bool { return false }

func (c *copilotFollower) read(seen Seen) Account {
	if lastWritten(c.claim.path).IsZero() || !c.searched.turn.Equal(seen.TurnBegan) || c.searched.over != seen.Idle {
		c.claim, c.searched.turn, c.searched.over = c.inFront(), seen.TurnBegan, seen.Idle
	}
	id := cmp.Or(c.claim.conversation, seen.Conversation)
	if id != "" {
		c.path = copilotLog(c.launched.Folder, id)
	}
	return c.account(id, seen)
}

// inFront picks among the conversations that it has open the one that was opened or prompted last.
func (c *copilotFollower) inFront() claim {
	claims := copilotClaims(c.launched.Folder, c.launched.pid)
	if len(claims) < 2 {
		return cmp.Or(claims...)
	}
	used := func(one claim) time.Time {
		at := lastWritten(one.path)
		_ = copilotFormat.At("", copilotLog(c.launched.Folder, one.conversation)).Backward(conversation.End, func(r conversation.Record) bool {
			prompted := len(r.Entries) > 0 && r.Entries[0].Kind == conversation.Prompt
			if prompted {
				at = latest(at, r.Entries[0].Time)
			}
			return !prompted
		})
		return at
	}
	return slices.MaxFunc(claims, func(a, b claim) int { return used(a).Compare(used(b)) })
}

var copilotFormat = conversation.Format{
	Entries:  copilotEntries,
	Unspoken: []string{`{"type":"tool.`, `{"type":"system.`, `{"type":"hook.`, `{"type":"permission.`},
	Summary: func(log *conversation.Lines) conversation.Summary {
		about, _ := readSettings(filepath.Join(filepath.Dir(log.Path()), "workspace.yaml"))
		dir, prompt := cmp.Or(yamlLine(about, "cwd"), log.Head("data.context.cwd").Str), log.FirstPrompt()
		if prompt == "" {
			return conversation.Summary{Dir: dir}
		}
		return conversation.Titled(dir, withoutGuide(yamlLine(about, "name")), prompt)
	},
}

// yamlLine is the value of a key at the top level, if that takes one line.
func yamlLine(document []byte, key string) string {
	_, rest, _ := strings.Cut("\n"+string(document), "\n"+key+": ")
	value, _, _ := strings.Cut(rest, "\n")
	switch {
	case value == "" || strings.ContainsAny(value[:1], "|>"):
		return ""
	case value[0] == '"':
		return gjson.Parse(value).Str
	case value[0] == '\'':
		return strings.ReplaceAll(strings.TrimSuffix(value[1:], "'"), "''", "'")
	}
	return value
}

func (copilot) logs(folder, start string) (logs []conversation.Log, _ error) {
	for _, dir := range glob(folder, "session-state/"+start+"*") {
		if id := filepath.Base(dir); !lastWritten(copilotLog(folder, id)).IsZero() {
			logs = append(logs, copilotFormat.At(id, copilotLog(folder, id)))
		}
	}
	return logs, nil
}

func copilotEntries(line gjson.Result) []conversation.Entry {
	data := line.Get("data")
	var entry conversation.Entry
	var entries []conversation.Entry
	switch line.Get("type").Str {
	case "session.usage_record":
		return []conversation.Entry{copilotUsage(line, data.Get("usage"))}
	case "user.message":
		entry = conversation.Entry{Kind: conversation.Prompt, Text: withoutGuide(data.Get("content").Str)}
		// It gives the model a skill's text in the person's place.
		if strings.HasPrefix(data.Get("source").Str, "skill-") {
			return nil
		}
	case "assistant.message":
		entry = conversation.Entry{Kind: conversation.Answer, Text: data.Get("content").Str}
	case "tool.execution_start":
		entry = conversation.Call(data.Get("toolCallId").Str, data.Get("toolName").Str, data.Get("arguments"))
	case "tool.execution_complete":
		entry = conversation.Result(data.Get("toolCallId").Str, cmp.Or(data.Get("result.content").Str, data.Get("error.message").Str), !data.Get("success").Bool())
	case "session.error":
		entry = conversation.Entry{Kind: conversation.Error, Text: data.Get("message").Str}
	case "session.compaction_complete":
		entry = conversation.Compacted
		// Its request has no record of its own.
		if used := data.Get("compactionTokensUsed"); used.Exists() {
			entries = append(entries, copilotUsage(line, used))
		}
	default:
		return nil
	}
	// Its sub-agents write to the same log.
	if line.Get("agentId").Str != "" || data.Get("parentToolCallId").Str != "" {
		return entries
	}
	return append(entries, entry)
}

func copilotUsage(line, used gjson.Result) conversation.Entry {
	read, written := used.Get("cacheReadTokens").Int(), used.Get("cacheWriteTokens").Int()
	return conversation.Used(cmp.Or(used.Get("apiCallId").Str, line.Get("id").Str), conversation.Tokens{
		Model: used.Get("model").Str, Input: used.Get("inputTokens").Int() - read - written, Output: used.Get("outputTokens").Int(),
		CacheRead: read, CacheWrite: written, Aside: cmp.Or(used.Get("interactionType").Str, copilotOwnRequest) != copilotOwnRequest,
	})
}

// copilotOwnRequest is one of the conversation itself, and of no sub-agent or side task.
const copilotOwnRequest = "conversation-agent"

func (copilot) gauge(_ desk.Desk, log conversation.Log) Gauge {
	for line := range latestLines(log, `{"type":"session.usage_record"`) {
		if used := line.Get("data.usage"); used.Get("interactionType").Str == copilotOwnRequest {
			return Gauge{Window: used.Get("maxPromptTokens").Int(), Subscribed: !used.Get("isByok").Bool()}
		}
	}
	return Gauge{}
}
