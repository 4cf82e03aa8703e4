package agent

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"director/internal/conversation"
	"director/internal/system/proc"
)

var claudeFormat = conversation.Format{
	Entries:  claudeEntries,
	Unspoken: []string{`"tool_use_id":`, `"type":"tool_use"`, `"type":"thinking"`, `"type":"api-request`, `"prompt_snapshot",`},
	Summary: func(log *conversation.Lines) conversation.Summary {
		return conversation.Titled(log.Head("cwd").Str, log.Tail("customTitle", "aiTitle"), log.FirstPrompt())
	},
}

func (claude) logs(folder, start string) (logs []conversation.Log, _ error) {
	for _, path := range glob(folder, "projects/*/"+start+"*.jsonl") {
		if id := strings.TrimSuffix(filepath.Base(path), ".jsonl"); !strings.HasPrefix(id, "agent-") {
			logs = append(logs, claudeFormat.At(id, path))
		}
	}
	return logs, nil
}

func (claude) openIn(folder string, process proc.Process) []string {
	var status claudeStatus
	// A killed agent leaves its file behind.
	if !readJSON(filepath.Join(folder, "sessions", strconv.Itoa(process.PID)+".json"), &status) || status.StartedAt < process.Started().UnixMilli() {
		return nil
	}
	return []string{status.SessionID}
}

func claudeEntries(line gjson.Result) []conversation.Entry {
	switch kind := line.Get("type").Str; {
	case kind == "system" && line.Get("subtype").Str == "compact_boundary":
		return []conversation.Entry{conversation.Compacted}
	// A prompt that was typed during a turn.
	case kind == "attachment" && line.Get("attachment.type").Str == "queued_command":
		return claudePrompt(conversation.TextOf(line.Get("attachment.prompt")), false)
	case kind != "user" && kind != "assistant" || line.Get("isSidechain").Bool():
		return nil
	case kind == "assistant":
		return claudeAnswer(line)
	case line.Get("isMeta").Bool() || line.Get("isCompactSummary").Bool():
		return nil
	}
	content := line.Get("message.content")
	entries := claudePrompt(conversation.TextOf(content), line.Get("rowSource").Str == "local")
	for _, block := range content.Get(`#(type=="tool_result")#`).Array() {
		entries = append(entries, conversation.Result(block.Get("tool_use_id").Str, conversation.TextOf(block.Get("content")), block.Get("is_error").Bool()))
	}
	return entries
}

var (
	claudeOwnWords = regexp.MustCompile(`^(<(task-notification|local-command-\w+|bash-\w+|system-reminder)>|\[Request interrupted)`)
	claudeTag      = regexp.MustCompile(`(?s)<command-message>.*?</command-message>|</?[a-z-]+>`)
)

// claudePrompt tells the person's words from those that Claude Code says in their place. A local command goes to no model.
func claudePrompt(words string, local bool) []conversation.Entry {
	entry := conversation.Entry{Kind: conversation.Prompt, Text: words}
	if local || claudeOwnWords.MatchString(words) {
		entry.Kind = conversation.Note
	}
	if entry.Kind == conversation.Note || strings.HasPrefix(words, "<command-") {
		entry.Text = strings.Join(strings.Fields(claudeTag.ReplaceAllString(words, " ")), " ")
	}
	return []conversation.Entry{entry}
}

func claudeAnswer(line gjson.Result) (entries []conversation.Entry) {
	message := line.Get("message")
	content, model := message.Get("content"), message.Get("model").Str
	if line.Get("isApiErrorMessage").Bool() {
		return []conversation.Entry{{Kind: conversation.Error, Text: conversation.TextOf(content)}}
	} else if model == "<synthetic>" {
		return nil
	}
	entries = append(entries, conversation.Entry{Kind: conversation.Answer, Text: conversation.TextOf(content)})
	for _, block := range content.Get(`#(type=="tool_use")#`).Array() {
		entries = append(entries, conversation.Call(block.Get("id").Str, block.Get("name").Str, block.Get("input")))
	}
	// Each block of a message has a line, with the whole usage so far.
	return append(entries, claudeUsage(message))
}

func claudeUsage(message gjson.Result) conversation.Entry {
	used := message.Get("usage")
	return conversation.Used(message.Get("id").Str, conversation.Tokens{
		Model: message.Get("model").Str, Input: used.Get("input_tokens").Int(), Output: used.Get("output_tokens").Int(),
		CacheRead: used.Get("cache_read_input_tokens").Int(), CacheWrite: used.Get("cache_creation_input_tokens").Int(),
		HourWrites: used.Get("cache_creation.ephemeral_1h_input_tokens").Int(),
	})
}

// claudeSubAgentFormat reads only the usage.
var claudeSubAgentFormat = conversation.Format{Entries: func(line gjson.Result) []conversation.Entry {
	if line.Get("type").Str == "assistant" {
		return []conversation.Entry{claudeUsage(line.Get("message"))}
	}
	// A compaction is logged among the sub-agents, with no id and no model.
	if call := line.Get("attachment"); call.Get("source").Str == "compact" && call.Get("came.usage").Exists() {
		entry := claudeUsage(call.Get("came"))
		entry.Key = line.Get("uuid").Str
		return []conversation.Entry{entry}
	}
	return nil
}}

func (claude) subAgents(_ string, log conversation.Log, _ time.Time) ([]conversation.Log, error) {
	return logsBelow(filepath.Join(strings.TrimSuffix(log.Path(), ".jsonl"), "subagents"), &claudeSubAgentFormat), nil
}
