package agent

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"director/internal/conversation"
)

// pi reports its own state. An extension notes which log it writes, and wakes it.
type pi struct{}

func init() { adapters["pi"] = pi{} }

// folder is where its conversations are, which need not be with its settings.
func (pi) folder(env Env) string {
	own := env.expandHome(cmp.Or(env.Get("PI_CODING_AGENT_DIR"), "~/.pi/agent"))
	settings, _ := readSettings(filepath.Join(own, "settings.json"))
	return env.expandHome(cmp.Or(env.Get("PI_CODING_AGENT_SESSION_DIR"), gjson.GetBytes(settings, "sessionDir").Str, filepath.Join(own, "sessions")))
}

// piExtension is loaded afresh for each conversation. The launch's constants go above it.
const piExtension = `
import { spawn } from "node:child_process"
import fs from "node:fs"

export default function (pi) {
  let waiter

  function awaitRing() {
    let text = ""
    waiter = spawn(director, ["_await", desk], { stdio: ["ignore", "ignore", "pipe"] })
    waiter.stderr.on("data", (data) => (text += data))
    waiter.on("error", () => {})
    waiter.on("close", (status) => {
      if (status !== 2 || !waiter) return
      awaitRing()
      pi.sendUserMessage(text, { deliverAs: "followUp" })
    })
  }

  pi.on("session_start", (_, { sessionManager }) => {
    const notes = { conversation: sessionManager.getSessionId(), log: sessionManager.getSessionFile() }
    fs.writeFileSync(desk + "/notes.json.new", JSON.stringify(notes), { mode: 0o600 })
    fs.renameSync(desk + "/notes.json.new", desk + "/notes.json")
    awaitRing()
  })

  // It is added here because the flag would replace the user's APPEND_SYSTEM.md.
  pi.on("before_agent_start", ({ systemPrompt }) => ({ systemPrompt: systemPrompt + "\n\n" + guide }))

  pi.on("session_shutdown", () => {
    waiter?.kill()
    waiter = undefined
  })
}
`

// equip frees no commands, as Pi asks about none.
func (p pi) equip(e *equipment) error {
	constants := "const [director, desk, guide] = " + toJSON([]string{e.home.Executable(), string(e.desk), e.guide})
	e.args = []string{"--extension", e.file("director.js", constants+piExtension)}
	// By its id, it would ask about a conversation of another folder.
	if logs, _ := p.logs(e.folder, e.forked); e.forked != "" && len(logs) > 0 {
		e.source = logs[0].Path()
	}
	// An argument that begins so names a file.
	if strings.HasPrefix(e.prompt, "@") {
		e.prompt = " " + e.prompt
	}
	return nil
}

func (p pi) resumable(folder, id string) bool {
	logs, _ := p.logs(folder, id)
	return len(logs) > 0
}

type piFollower struct {
	launched launched
	turnLog
}

func (pi) follow(l launched) follower { return &piFollower{l, turnLog{format: &piFormat}} }

func (p *piFollower) read(seen Seen) Account {
	notes := p.launched.desk.Notes()
	p.path = notes.Log
	return p.account(notes.Conversation, seen)
}

func (p *piFollower) wake(_ context.Context, _, message string) bool {
	return p.launched.desk.Ring(message)
}

var piFormat = conversation.Format{
	Entries:  piEntries,
	Unspoken: []string{`"message":{"role":"toolResult"`, `"message":{"role":"system"`},
	Summary: func(log *conversation.Lines) conversation.Summary {
		return conversation.Titled(log.Head("cwd").Str, log.Tail("name"), log.FirstPrompt())
	},
}

// logs are in a folder for each project, or side by side in one that the user has named.
func (pi) logs(folder, start string) (logs []conversation.Log, _ error) {
	name := "*Z_" + start + "*.jsonl"
	for _, path := range slices.Concat(glob(folder, "*/"+name), glob(folder, name)) {
		if _, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".jsonl"), "_"); strings.HasPrefix(id, start) {
			logs = append(logs, piFormat.At(id, path))
		}
	}
	return logs, nil
}

func piEntries(line gjson.Result) []conversation.Entry {
	switch line.Get("type").Str {
	case "compaction":
		return append(piUsage(line, line), conversation.Compacted)
	case "usage", "branch_summary":
		return piUsage(line, line)
	case "message":
	default:
		return nil
	}
	message := line.Get("message")
	content := message.Get("content")
	switch message.Get("role").Str {
	case "user":
		return []conversation.Entry{{Kind: conversation.Prompt, Text: conversation.TextOf(content)}}
	case "toolResult":
		return []conversation.Entry{conversation.Result(message.Get("toolCallId").Str, conversation.TextOf(content), message.Get("isError").Bool())}
	case "bashExecution":
		return []conversation.Entry{{Kind: conversation.Note, Text: "!" + message.Get("command").Str}}
	case "assistant":
	default:
		return nil
	}
	entries := []conversation.Entry{{Kind: conversation.Answer, Text: conversation.TextOf(content)}}
	for _, block := range content.Get(`#(type=="toolCall")#`).Array() {
		entries = append(entries, conversation.Call(block.Get("id").Str, block.Get("name").Str, block.Get("arguments")))
	}
	if message.Get("stopReason").Str == "error" {
		entries = append(entries, conversation.Entry{Kind: conversation.Error, Text: message.Get("errorMessage").Str})
	}
	return append(entries, piUsage(line, message)...)
}

// piUsage has a key that a fork's copy keeps.
func piUsage(line, about gjson.Result) []conversation.Entry {
	used := about.Get("usage")
	if used.Get("totalTokens").Int() == 0 {
		return nil
	}
	return []conversation.Entry{conversation.Used(cmp.Or(about.Get("responseId").Str, line.Get("id").Str), conversation.Tokens{
		Model: about.Get("model").Str, Input: used.Get("input").Int(), Output: used.Get("output").Int(),
		CacheRead: used.Get("cacheRead").Int(), CacheWrite: used.Get("cacheWrite").Int(),
		Cost: used.Get("cost.total").Num, HourWrites: used.Get("cacheWrite1h").Int(), Aside: line.Get("type").Str != "message",
	})}
}
