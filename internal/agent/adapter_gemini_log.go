package agent

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"director/internal/conversation"
)

var geminiFormat = conversation.Format{
	Entries:  geminiEntries,
	Unspoken: []string{`"content":[{"functionResponse":`, `"type":"gemini","content":"",`, `{"$patch":`, `{"$set":`},
	Summary: func(log *conversation.Lines) conversation.Summary {
		root, _ := readSettings(filepath.Join(filepath.Dir(log.Path()), "..", ".project_root"))
		return conversation.Titled(strings.TrimSpace(string(root)), log.Tail("$set.summary"), log.FirstPrompt())
	},
}

func (gemini) logs(folder, start string) (logs []conversation.Log, _ error) {
	for _, path := range glob(folder, fmt.Sprintf("tmp/*/chats/session-*-%.8s*.jsonl", start)) {
		if id := geminiFormat.At("", path).Head("sessionId").Str; id != "" && strings.HasPrefix(id, start) {
			logs = append(logs, geminiFormat.At(id, path))
		}
	}
	return logs, nil
}

// geminiEntries gives each entry a key, since a message is logged again as its tools advance.
func geminiEntries(line gjson.Result) []conversation.Entry {
	id, words := line.Get("id").Str, conversation.TextOf(line.Get("content"))
	switch kind := line.Get("type").Str; {
	case kind == "user" && !strings.HasPrefix(words, "<session_context>"):
		// What is displayed lacks the files that a prompt has named.
		words = cmp.Or(conversation.TextOf(line.Get("displayContent")), words)
		return []conversation.Entry{{Kind: conversation.Prompt, Key: id, Text: withoutGuide(words)}}
	// Its own commands log their errors too.
	case kind == "error" && strings.HasPrefix(words, "[API Error"):
		return []conversation.Entry{{Kind: conversation.Error, Key: id, Text: words}}
	case kind != "gemini":
		return nil
	}
	entries := []conversation.Entry{{Kind: conversation.Answer, Key: id, Text: words}}
	for _, tool := range line.Get("toolCalls").Array() {
		call := conversation.Call(tool.Get("id").Str, tool.Get("name").Str, tool.Get("args"))
		response := tool.Get("result.0.functionResponse.response")
		call.Output, call.Failed = cmp.Or(response.Get("output").Str, response.Get("error").Str), response.Get("error").Exists()
		entries = append(entries, call)
	}
	if used := line.Get("tokens"); used.IsObject() {
		entries = append(entries, conversation.Used(id, conversation.Tokens{
			Model: line.Get("model").Str, Input: used.Get("input").Int() + used.Get("tool").Int() - used.Get("cached").Int(),
			Output: used.Get("output").Int() + used.Get("thoughts").Int(), CacheRead: used.Get("cached").Int(), WritesUntold: true,
		}))
	}
	return entries
}

func (gemini) subAgents(_ string, log conversation.Log, _ time.Time) ([]conversation.Log, error) {
	return logsBelow(filepath.Join(filepath.Dir(log.Path()), log.ID()), &geminiFormat), nil
}
