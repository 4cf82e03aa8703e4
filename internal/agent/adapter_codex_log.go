package agent

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"director/internal/conversation"
	"director/internal/system/proc"
)

func codexThreadOf(log string) string { return codexThreadID.FindString(filepath.Base(log)) }

func (codex) logs(folder, start string) (logs []conversation.Log, _ error) {
	titles := sync.OnceValue(func() map[string]string { return codexTitles(folder) })
	format := &conversation.Format{
		Entries:  codexEntries,
		Unspoken: []string{`"type":"response_item"`, `"type":"CommandExecution"`, `"type":"compacted"`, `"type":"turn_context"`, `"type":"session_meta"`},
		Earlier:  func(log *conversation.Lines) []conversation.Part { return codexAncestors(folder, log.Path(), maxForks) },
		Summary: func(log *conversation.Lines) conversation.Summary {
			about := log.Head("payload")
			if about.Get("source.subagent").Exists() {
				return conversation.Summary{}
			}
			// It names a thread after the prompt has been logged, so an empty one has neither.
			return conversation.Titled(about.Get("cwd").Str, titles()[log.ID()], log.FirstPrompt())
		},
	}
	for _, path := range glob(folder, "sessions/*/*/*/rollout-*-"+start+"*.jsonl") {
		if id := codexThreadOf(path); id != "" && strings.HasPrefix(id, start) {
			logs = append(logs, format.At(id, path))
		}
	}
	return logs, nil
}

func codexTitles(folder string) map[string]string {
	titles := map[string]string{}
	for line := range conversation.LinesBackward(filepath.Join(folder, "session_index.jsonl")) {
		id := gjson.GetBytes(line, "id").Str
		titles[id] = cmp.Or(titles[id], gjson.GetBytes(line, "thread_name").Str)
	}
	return titles
}

// maxForks ends a chain of forks that damage has turned into a circle.
const maxForks = 100

// codexAncestors follows a fork back. Its log has none of its parent's lines, and says how many of them count.
func codexAncestors(folder, log string, depth int) []conversation.Part {
	base := new(conversation.Format).At("", log).Head("payload").Get("history_base")
	thread, length := codexThreadID.FindString(base.Get("thread_id").Str), base.Get("end_byte_offset").Int()
	if thread == "" || length <= 0 || depth == 0 {
		return nil
	}
	parent := findCodexLog(folder, thread)
	if parent == "" {
		return nil
	}
	return append(codexAncestors(folder, parent, depth-1), conversation.Part{Path: parent, Borrowed: length})
}

// openIn also finds the threads of the server that the user's own terminals share.
func (codex) openIn(_ string, process proc.Process) (threads []string) {
	for _, file := range process.OpenFiles() {
		if strings.HasPrefix(filepath.Base(file), "rollout-") {
			threads = append(threads, codexThreadOf(file))
		}
	}
	return threads
}

var codexFailure = regexp.MustCompile(`(?m)^(Process exited with code|Exit code:) [1-9]`)

func codexEntries(line gjson.Result) []conversation.Entry {
	payload := line.Get("payload")
	var entry conversation.Entry
	switch cmp.Or(payload.Get("type").Str, line.Get("type").Str) {
	case "item_completed":
		item := payload.Get("item")
		kinds := map[string]conversation.Kind{"UserMessage": conversation.Prompt, "AgentMessage": conversation.Answer}
		if entry.Kind = kinds[item.Get("type").Str]; entry.Kind == "" {
			return nil
		}
		entry.Text = conversation.TextOf(item.Get("content"))
	// Older releases logged these two in place of items.
	case "user_message":
		entry = conversation.Entry{Kind: conversation.Prompt, Text: payload.Get("message").Str}
	case "agent_message":
		entry = conversation.Entry{Kind: conversation.Answer, Text: payload.Get("message").Str}
	case "function_call":
		entry = conversation.Call(payload.Get("call_id").Str, payload.Get("name").Str, gjson.Parse(payload.Get("arguments").Str))
	case "custom_tool_call":
		entry = conversation.Call(payload.Get("call_id").Str, payload.Get("name").Str, payload.Get("input"))
	case "function_call_output", "custom_tool_call_output":
		output := conversation.TextOf(payload.Get("output"))
		heading, _, _ := strings.Cut(output, "Output:")
		entry = conversation.Result(payload.Get("call_id").Str, output, codexFailure.MatchString(heading))
	case "task_complete":
		entry = conversation.Entry{Kind: conversation.Error, Text: payload.Get("error.message").Str}
	case "compacted":
		entry = conversation.Compacted
	case "token_usage_record":
		used := payload.Get("usage")
		read, written := used.Get("cached_input_tokens").Int(), used.Get("cache_write_input_tokens").Int()
		entry = conversation.Used(payload.Get("response_id").Str, conversation.Tokens{
			Model: payload.Get("model").Str, Input: used.Get("input_tokens").Int() - read - written, Output: used.Get("output_tokens").Int(),
			CacheRead: read, CacheWrite: written,
		})
	default:
		return nil
	}
	if entry.Kind == conversation.Prompt {
		entry.Text = withoutGuide(entry.Text)
	}
	return []conversation.Entry{entry}
}
