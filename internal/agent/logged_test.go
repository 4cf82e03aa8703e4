package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/conversation"
)

func TestEachLogIsReadInOneShape(t *testing.T) {
	for name, c := range map[AdapterName]struct{ path, lines, beside, about string }{
		"pi": {path: "--shed--/2026-01-01T00-00-00-000Z_abc.jsonl", lines: `{"type":"session","id":"abc","cwd":"/shed"}
{"type":"message","message":{"role":"system","content":"Unseen"}}
{"type":"message","message":{"role":"user","content":"Paint it"}}
{"type":"session_info","name":"It's red"}
{"type":"message","id":"1","message":{"role":"assistant","model":"m","content":[{"type":"thinking","thinking":"Unseen"},{"type":"text","text":"On it"},{"type":"toolCall","id":"c","name":"sh","arguments":{"command":"paint"}}],"usage":{"input":3,"output":5,"cacheRead":7,"totalTokens":15}}}
{"type":"message","message":{"role":"toolResult","toolCallId":"c","content":[{"type":"text","text":"no brush"}],"isError":true}}
{"type":"compaction"}
{"type":"message","message":{"role":"assistant","content":[],"stopReason":"error","errorMessage":"Over quota"}}`},
		"copilot": {path: "session-state/abc/events.jsonl", beside: "workspace.yaml", about: "id: abc\ncwd: /shed\nname: 'It''s red'\n",
			lines: `{"type":"session.start","data":{"context":{"cwd":"/before"}}}
{"type":"user.message","data":{"content":"Paint it","transformedContent":"Unseen"}}
{"type":"session.usage_record","data":{"usage":{"model":"m","inputTokens":10,"outputTokens":5,"cacheReadTokens":7}}}
{"type":"assistant.message","data":{"content":"On it"}}
{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":"sh","arguments":{"command":"paint"}}}
{"type":"assistant.message","agentId":"helper","data":{"content":"Unseen"}}
{"type":"tool.execution_complete","data":{"toolCallId":"c","success":false,"error":{"message":"no brush"}}}
{"type":"session.compaction_complete"}
{"type":"session.error","data":{"message":"Over quota"}}`},
		"qwen": {path: "projects/-shed/chats/abc.jsonl", beside: "abc.ledger.jsonl", lines: `{"type":"user","cwd":"/shed","message":{"parts":[{"text":"Paint it"}]}}
{"type":"system","subtype":"custom_title","systemPayload":{"customTitle":"It's red"}}
{"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_response","model":"m","input_token_count":10,"cached_content_token_count":7,"output_token_count":1,"total_token_count":15}}}
{"type":"assistant","message":{"parts":[{"text":"Unseen","thought":true},{"text":"On it"},{"functionCall":{"id":"c","name":"sh","args":{"command":"paint"}}}]}}
{"type":"tool_result","message":{"parts":[{"functionResponse":{"id":"c","response":{"error":"no brush"}}}]}}
{"type":"system","subtype":"chat_compression"}
{"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_error","prompt_id":"abc########0","error_message":"Over quota"}}}
{"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_error","prompt_id":"abc#memory#0","error_message":"Unseen"}}}`},
	} {
		t.Run(string(name), func(t *testing.T) {
			folder := t.TempDir()
			put(t, filepath.Join(folder, c.path), c.lines+"\n{\"type\":\"unknown\"}\n{\"type\":\"half")
			if c.beside != "" {
				put(t, filepath.Join(folder, filepath.Dir(c.path), c.beside), c.about)
			}
			logs, _ := adapters[name].logs(folder, "a")
			if len(logs) != 1 || logs[0].ID() != "abc" || !adapters[name].resumable(folder, "abc") || adapters[name].resumable(folder, "other") {
				t.Fatalf("the logs are %v", logs)
			}
			if got := logs[0].Summary(); got != (conversation.Summary{Title: "It's red", Dir: "/shed"}) {
				t.Errorf("the summary is %+v", got)
			}
			page, _ := conversation.From(logs[0], 0)
			var shown []string
			var used []conversation.Tokens
			for _, e := range page.Entries {
				if e.Shown() {
					shown = append(shown, strings.TrimSpace(fmt.Sprintln(e.Kind, e.Text, e.Output, map[bool]string{true: "failed"}[e.Failed])))
				} else {
					used = append(used, conversation.Tokens{Model: e.Tokens.Model, Input: e.Tokens.Input, Output: e.Tokens.Output, CacheRead: e.Tokens.CacheRead})
				}
			}
			want := []string{"prompt Paint it", "answer On it", "tool paint no brush failed", "note " + conversation.Compacted.Text, "error Over quota"}
			if !slices.Equal(shown, want) || !slices.Equal(used, []conversation.Tokens{{Model: "m", Input: 3, Output: 5, CacheRead: 7}}) {
				t.Errorf("got %q and %+v", shown, used)
			}
			if end := endOf(logs[0]); end.Trouble != fleet.TroubleUsageLimit || end.Answer != "Over quota" {
				t.Errorf("it ends on %+v", end)
			}
		})
	}
}

func TestWordsBeforeAToolAreNoAnswer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	put(t, path, `{"type":"assistant.message","data":{"content":"Let me look"}}`+"\n"+`{"type":"tool.execution_start","data":{"toolName":"sh"}}`+"\n")
	if end := endOf(copilotFormat.At("", path)); end.Answer != "" {
		t.Errorf("it ends on %+v", end)
	}
}

func TestTheNearestLivingProcessHasTheConversation(t *testing.T) {
	fresh, stale := filepath.Join(t.TempDir(), "fresh"), filepath.Join(t.TempDir(), "stale")
	put(t, fresh, "")
	put(t, stale, "")
	if err := os.Chtimes(stale, time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	own, child := os.Getppid(), os.Getpid()
	for want, all := range map[string][]claim{
		"own":   {{fresh, "tool", child}, {fresh, "own", own}},
		"child": {{stale, "dead", own}, {fresh, "child", child}, {fresh, "unknown", 0}},
	} {
		if got := conversationsOf(claimsOf(own, all)); !slices.Equal(got, []string{want}) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}
