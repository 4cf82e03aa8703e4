package agent

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"director/internal/agent/desk"
	"director/internal/conversation"
	"director/internal/system/proc"
)

// qwen follows Qwen Code by its list of sessions and its log, and wakes it through its input file.
type qwen struct{}

func init() { adapters["qwen"] = qwen{} }

func qwenHome(env Env) string { return env.expandHome(cmp.Or(env.Get("QWEN_HOME"), "~/.qwen")) }

func (qwen) folder(env Env) string {
	return cmp.Or(env.expandHome(env.Get("QWEN_RUNTIME_DIR")), qwenHome(env))
}

const qwenInput = "input.jsonl"

func (q qwen) equip(e *equipment) error {
	// It refuses an option that it is given twice.
	add := func(option, value string) {
		if !slices.ContainsFunc(e.own, func(arg string) bool { return strings.HasPrefix(arg, option) }) {
			e.args = append(e.args, option+"="+value)
		}
	}
	for _, free := range e.unasked {
		e.args = append(e.args, "--allowed-tools=Bash("+free+" *)")
	}
	add("--append-system-prompt", e.guide)
	add("--input-file", e.file(qwenInput, ""))
	if logs, _ := q.logs(e.folder, e.forked); e.forked != "" && len(logs) > 0 && !sameFolder(logs[0].Summary().Dir, e.dir) {
		return fmt.Errorf("a conversation of Qwen Code can be forked only in its own folder, %q, as it looks for none elsewhere", logs[0].Summary().Dir)
	}
	return nil
}

func sameFolder(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func (q qwen) resumable(folder, id string) bool {
	logs, _ := q.logs(folder, id)
	return len(logs) > 0 && qwenFormat.At(id, logs[0].Path()).FirstPrompt() != ""
}

func qwenClaim(path string) claim {
	data, _ := readSettings(path)
	return claim{path, gjson.GetBytes(data, "sessionId").Str, int(gjson.GetBytes(data, "pid").Int())}
}

// qwenClaims are with its settings, wherever its conversations are.
func qwenClaims(folder string, process proc.Process) []claim {
	if env := Env(process.Environment()); env.Get("QWEN_RUNTIME_DIR") != "" {
		folder = qwenHome(env)
	}
	var all []claim
	for _, path := range glob(folder, "sessions/*.json") {
		all = append(all, qwenClaim(path))
	}
	return claimsOf(process.PID, all)
}

func (qwen) openIn(folder string, process proc.Process) []string {
	return conversationsOf(qwenClaims(folder, process))
}

type qwenFollower struct {
	launched launched
	turnLog
	claim claim
	// logged outlasts a change of conversation.
	logged time.Time
	// inShellMode means that it would run whatever it is sent.
	inShellMode atomic.Bool
}

func (qwen) follow(l launched) follower {
	return &qwenFollower{launched: l, turnLog: turnLog{format: &qwenFormat}}
}

func (q *qwenFollower) read(seen Seen) Account {
	q.inShellMode.Store(slices.ContainsFunc(seen.Lines, func(line string) bool { return strings.Contains(line, "shell mode enabled") }))
	was := q.claim.conversation
	if q.claim = qwenClaim(q.claim.path); q.claim.conversation == "" {
		process, _ := proc.Find(q.launched.pid)
		q.claim = cmp.Or(qwenClaims(q.launched.Folder, process)...)
	}
	id := cmp.Or(q.claim.conversation, seen.Conversation)
	if id != "" && (id != was || lastWritten(q.path).IsZero()) {
		q.path = cmp.Or(glob(q.launched.Folder, "projects/*/chats/"+id+".jsonl")...)
	}
	account := q.account(id, seen)
	q.logged = latest(q.logged, q.notes.Progressed)
	account.Logged = q.logged
	return account
}

func (q *qwenFollower) wake(_ context.Context, _, message string) bool {
	input, err := os.OpenFile(q.launched.desk.Path(qwenInput), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return false
	}
	defer input.Close()
	if q.inShellMode.Load() {
		return false
	}
	// Shell mode can begin before it reads the file, and must then find no command in the message.
	_, err = fmt.Fprintf(input, `{"type":"submit","text":%s}`+"\n", toJSON(strings.ReplaceAll(message, "`", "'")))
	return err == nil
}

var qwenFormat = conversation.Format{
	Entries:  qwenEntries,
	Unspoken: []string{`"type":"tool_result","provenance"`, `"type":"system","provenance"`},
	Summary: func(log *conversation.Lines) conversation.Summary {
		// Its lines name the folder that they were written in, and this file the one that it has moved to.
		runtime, _ := readSettings(strings.TrimSuffix(log.Path(), "jsonl") + "runtime.json")
		dir := cmp.Or(gjson.GetBytes(runtime, "work_dir").Str, log.Head("cwd").Str)
		return conversation.Titled(dir, log.Tail("systemPayload.customTitle"), log.FirstPrompt())
	},
}

func (qwen) logs(folder, start string) (logs []conversation.Log, _ error) {
	for _, path := range glob(folder, "projects/*/chats/"+start+"*.jsonl") {
		if id := strings.TrimSuffix(filepath.Base(path), ".jsonl"); !strings.Contains(id, ".") {
			logs = append(logs, qwenFormat.At(id, path))
		}
	}
	return logs, nil
}

func qwenEntries(line gjson.Result) (entries []conversation.Entry) {
	kind, subtype := line.Get("type").Str, line.Get("subtype").Str
	switch {
	case kind == "system" && subtype == "chat_compression":
		return []conversation.Entry{conversation.Compacted}
	case kind == "system" && subtype == "ui_telemetry":
		return qwenRequest(line.Get("systemPayload.uiEvent"))
	case kind != "user" && kind != "assistant" && kind != "tool_result" || line.Get("isSidechain").Bool():
		return nil
	}
	var words []string
	for _, part := range line.Get("message.parts").Array() {
		if call := part.Get("functionCall"); call.Exists() {
			entries = append(entries, conversation.Call(call.Get("id").Str, call.Get("name").Str, call.Get("args")))
		} else if result := part.Get("functionResponse"); result.Exists() {
			failure := result.Get("response.error")
			entries = append(entries, conversation.Result(result.Get("id").Str, cmp.Or(result.Get("response.output").Str, failure.Str), failure.Exists()))
		} else if !part.Get("thought").Bool() {
			words = append(words, part.Get("text").Str)
		}
	}
	said := conversation.Entry{Kind: conversation.Answer, Text: strings.Join(words, "")}
	switch {
	case kind == "tool_result":
		return entries
	case kind == "user" && cmp.Or(line.Get("provenance").Str, "real_user") == "real_user":
		said.Kind = conversation.Prompt
	case kind == "user":
		said.Kind, said.Text = conversation.Note, cmp.Or(line.Get("systemPayload.displayText").Str, said.Text)
	}
	return slices.Insert(entries, 0, said)
}

// qwenRequest reads the record of one request. Those of its side tasks count as usage, and their errors are not the turn's.
func qwenRequest(event gjson.Result) []conversation.Entry {
	_, turn, own := strings.Cut(event.Get("prompt_id").Str, "########")
	own = own && !strings.Contains(turn, "#") && !event.Get("subagent_name").Exists()
	switch event.Get(`event\.name`).Str {
	case "qwen-code.api_error":
		if own {
			return []conversation.Entry{{Kind: conversation.Error, Text: event.Get("error_message").Str}}
		}
	case "qwen-code.api_response":
		input, cached := event.Get("input_token_count").Int(), event.Get("cached_content_token_count").Int()
		// Only some providers count the reasoning as output, and the total has it once.
		output := max(event.Get("output_token_count").Int(), event.Get("total_token_count").Int()-input)
		return []conversation.Entry{conversation.Used(event.Get("response_id").Str, conversation.Tokens{
			Model: event.Get("model").Str, Input: input - cached, Output: output, CacheRead: cached, WritesUntold: true, Aside: !own,
		})}
	}
	return nil
}

func (qwen) gauge(_ desk.Desk, log conversation.Log) Gauge {
	for line := range latestLines(log, `"contextWindowSize":`) {
		return Gauge{Window: line.Get("contextWindowSize").Int()}
	}
	return Gauge{}
}
