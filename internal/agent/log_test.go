package agent

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/conversation"
)

func (u *user) log(name fleet.AgentName, id string) conversation.Log {
	u.t.Helper()
	archive, _ := Load(u.home.Config).ArchiveOf(fleet.Program{Agent: name}, u.env)
	log, err := archive.Log(id)
	if log == nil {
		u.t.Fatalf("%s has no log %s: %v", name, id, err)
	}
	return log
}

// reads checks a log's summary, and then each of its entries.
func (u *user) reads(log conversation.Log, want ...string) {
	u.t.Helper()
	page, err := conversation.Before(log, conversation.End)
	got := []string{fmt.Sprint(log.Summary())}
	for _, e := range page.Entries {
		words := fmt.Sprint(e.Kind, " ", e.Text)
		if e.Kind == conversation.Tool {
			words = fmt.Sprint(e.Tool, " ", e.Text, " → ", e.Output, " ", e.Failed)
		} else if e.Tokens != nil {
			words = fmt.Sprintf("{%s %d %d %d %d}", e.Tokens.Model, e.Tokens.Input, e.Tokens.Output, e.Tokens.CacheRead, e.Tokens.CacheWrite)
		}
		got = append(got, words)
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") || err != nil {
		u.t.Errorf("read, with %v:\n%s", err, strings.Join(got, "\n"))
	}
}

func TestClaudeCodesLogTellsThePersonsWordsFromItsOwn(t *testing.T) {
	u := newUser(t)
	u.write(".claude/projects/p/one.jsonl", `{"type":"mode"}
{"type":"user","cwd":"/shop","isMeta":true,"message":{"content":"A caveat"}}
{"type":"user","rowSource":"local","message":{"content":"<command-name>/model</command-name><command-message>model</command-message><command-args>opus</command-args>"}}
{"type":"user","message":{"content":[{"type":"image"},{"type":"text","text":"Fix <b>this</b>"}]}}
{"type":"api-request-blob","message":{"role":"user","content":"Fix this"}}
{"type":"assistant","message":{"id":"m1","model":"opus","content":[{"type":"thinking","thinking":"Hm"}],"usage":{"input_tokens":1,"output_tokens":2}}}
{"type":"assistant","message":{"id":"m1","model":"opus","content":[{"type":"tool_use","id":"t","name":"Read","input":{"file_path":"a.go"}}],"usage":{"input_tokens":1,"output_tokens":9,"cache_read_input_tokens":3,"cache_creation_input_tokens":4}}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","is_error":true,"content":[{"type":"text","text":"No such file"}]}]}}
{"type":"user","isSidechain":true,"message":{"content":"To a sub-agent"}}
{"type":"assistant","isApiErrorMessage":true,"message":{"model":"<synthetic>","content":[{"type":"text","text":"API Error: 400"}]}}
{"type":"system","subtype":"compact_boundary"}
{"type":"user","isCompactSummary":true,"message":{"content":"A summary"}}
{"type":"user","message":{"content":"<task-notification>\n<summary>Mail</summary>\n</task-notification>"}}
{"type":"custom-title","customTitle":"Mine"}
{"type":"ai-title","aiTitle":"Its own"}
`)
	u.reads(u.log("claude", "on"), "{Mine /shop}", "note /model opus", "prompt Fix <b>this</b>", "{opus 1 9 3 4}", "Read a.go → No such file true",
		"error API Error: 400", "note The conversation was compacted.", "note Mail")
}

func TestACodexForkReadsAsMuchOfItsParentAsItWasGiven(t *testing.T) {
	const parent, fork = "01a2aebc-aad2-7751-b337-000000000001", "01a2aebc-aad2-7751-b337-100000000002"
	u, shared := newUser(t), `{"type":"session_meta","payload":{"cwd":"/shop"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"<environment_context>"}]}}
{"type":"event_msg","payload":{"type":"user_message","message":"Begin"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"c","arguments":"{\"cmd\":\"false\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"c","output":"Process exited with code 1"}}
{"type":"token_usage_record","payload":{"response_id":"r","model":"gpt","usage":{"input_tokens":10,"cached_input_tokens":4,"output_tokens":2}}}
`
	u.write(".codex/sessions/2030/01/01/rollout-2030-"+parent+".jsonl", shared+`{"type":"event_msg","payload":{"type":"agent_message","message":"Later"}}`+"\n")
	u.write(".codex/sessions/2030/01/02/rollout-2030-"+fork+".jsonl", fmt.Sprintf(`{"type":"session_meta","payload":{"cwd":"/fork","history_base":{"thread_id":%q,"end_byte_offset":%d}}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"text":%q}]}}}
{"type":"event_msg","payload":{"type":"task_complete","error":{"message":"At capacity"}}}
`, parent, len(shared), "Branch off"+guideStart+", and so on"))
	u.reads(u.log("codex", fork[:28]), "{Begin /fork}", "prompt Begin", "exec_command false → Process exited with code 1 true", "{gpt 6 2 4 0}", "prompt Branch off", "error At capacity")
}

func TestAGeminiMessageThatIsLoggedAgainCountsOnce(t *testing.T) {
	u, message := newUser(t), `{"id":"m","type":"gemini","content":"Looking","model":"flash","tokens":{"input":10,"cached":4,"output":2,"thoughts":1}`
	u.write(".gemini/tmp/shop/.project_root", "/shop")
	u.write(".gemini/tmp/shop/chats/session-2030-01a2aebc.jsonl", `{"sessionId":"01a2aebc-1"}
{"id":"c","type":"user","content":[{"text":"<session_context>"}]}
{"id":"p","type":"user","content":[{"text":"See @a.go"},{"text":"package a"}],"displayContent":[{"text":"See @a.go"}]}
`+message+"}\n"+message+`,"toolCalls":[{"id":"t","name":"glob","args":{"pattern":"*"},"result":[{"functionResponse":{"response":{"output":"a.go"}}}]}]}
{"id":"r","type":"user","content":[{"functionResponse":{}}]}
{"$set":{"summary":"A look"}}
`)
	u.reads(u.log("gemini", "01a2aebc-1"), "{A look /shop}", "prompt See @a.go", "answer Looking", "{flash 6 3 4 0}", "glob * → a.go false")
}

func TestAnOpenCodeAnswerIsReadAgainUntilItIsComplete(t *testing.T) {
	u := newUser(t)
	u.write(".local/share/opencode/opencode.db", "")
	db, _ := sql.Open("sqlite", filepath.Join(u.dir, ".local/share/opencode/opencode.db"))
	defer db.Close()
	change := func(statements string) {
		if _, err := db.Exec(statements); err != nil {
			t.Fatal(err)
		}
	}
	change(`PRAGMA journal_mode = WAL;
		CREATE TABLE session (id, parent_id, title, directory, time_updated);
		CREATE TABLE message (id, session_id, time_created, data);
		CREATE TABLE part (id, message_id, data);
		INSERT INTO session VALUES ('ses_1', NULL, 'A title', '/shop', 1), ('ses_10', 'ses_1', 'A sub-agent', '/shop', 2);
		INSERT INTO message VALUES ('m1', 'ses_1', 1, '{"role":"user"}'), ('m2', 'ses_1', 2, '{"role":"assistant"}'), ('m3', 'ses_1', 3, '{"role":"user"}');
		INSERT INTO part VALUES ('p1', 'm1', '{"type":"text","text":"Go"}'), ('p2', 'm2', '{"type":"text","text":"Go"}'), ('p3', 'm3', '{"type":"text","text":"Queued"}')`)
	log := u.log("opencode", "ses_1")
	u.reads(log, "{A title /shop}", "prompt Go", "answer Go", "prompt Queued")
	page, _ := conversation.Before(log, conversation.End)
	change(`UPDATE part SET data = '{"type":"text","text":"Gone."}' WHERE id = 'p2';
		UPDATE message SET data = '{"role":"assistant","time":{"completed":4}}' WHERE id = 'm2'`)
	more, _ := conversation.From(log, page.Next)
	if all := conversation.Join(page.Entries, more.Entries); len(all) != 3 || all[1].Text != "Gone." || len(more.Entries) != 2 || more.Next != page.Next+1 {
		t.Errorf("read %+v, and then %+v", page, more)
	}
}
