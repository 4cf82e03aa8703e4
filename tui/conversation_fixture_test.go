package tui

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/conversation"
	"director/internal/system/async"
	"director/tui/internal/ui"
)

// memoryLog has one entry in each record, whose position is its index.
type memoryLog struct {
	conversation.Log
	entries []conversation.Entry
}

func (l memoryLog) record(i int) conversation.Record {
	e := l.entries[i]
	e.Position = conversation.Position(i)
	return conversation.Record{Position: e.Position, Next: e.Position + 1, Entries: []conversation.Entry{e}}
}

func (l memoryLog) Backward(before conversation.Position, each func(conversation.Record) bool) error {
	for i := int(min(before, conversation.Position(len(l.entries)))) - 1; i >= 0 && each(l.record(i)); {
		i--
	}
	return nil
}

func (l memoryLog) Forward(from conversation.Position, each func(conversation.Record) bool) error {
	for i := int(from); i < len(l.entries) && each(l.record(i)); {
		i++
	}
	return nil
}

func (l memoryLog) Sift(_ context.Context, _ *conversation.Query, each func(conversation.Record) bool) error {
	return l.Forward(0, each)
}

func prompted(words string) conversation.Entry {
	return conversation.Entry{Kind: conversation.Prompt, Text: words, Time: noon}
}

func answered(words string) conversation.Entry {
	return conversation.Entry{Kind: conversation.Answer, Text: words, Time: noon}
}

// turns is numbered from 1. Each has a prompt, a call, its result and an answer.
func turns(n int) (entries []conversation.Entry) {
	for i := 1; i <= n; i++ {
		key := fmt.Sprint("call", i)
		entries = append(entries, prompted(fmt.Sprintf("question %d.", i)),
			conversation.Entry{Kind: conversation.Tool, Key: key, Tool: "Bash", Text: "make " + key, Input: "command: make " + key},
			conversation.Result(key, fmt.Sprintf("output %d.", i), false), answered(fmt.Sprintf("answer %d.", i)))
	}
	return entries
}

// library is a daemon that has conversations. Each session is in the one that is current.
type library struct {
	mu      sync.Mutex
	logs    map[string][]conversation.Entry
	current string
	changed async.Event
	// canned has the answers of other routes, and refusals.
	canned map[api.Path]any
	asked  map[api.Path][]string
	open   int
}

func (l *library) change(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
	l.changed.Fire()
}

func (l *library) log(id string) (string, memoryLog) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if id == "" {
		id = l.current
	}
	return id, memoryLog{entries: l.logs[id]}
}

func (l *library) RoundTrip(request *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(request.Body)
	path, ctx := api.Path(request.URL.Path), request.Context()
	reader, writer := io.Pipe()
	response := &http.Response{StatusCode: http.StatusOK, Body: reader}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.asked[path], l.open = append(l.asked[path], string(body)), l.open+1
	canned := l.canned[path]
	if _, refused := canned.(api.Error); refused {
		response.StatusCode = http.StatusConflict
	}
	go func() {
		defer context.AfterFunc(ctx, func() { _ = writer.Close() })()
		if out := json.NewEncoder(writer); canned != nil {
			_ = out.Encode(canned)
		} else {
			l.serve(ctx, path, body, out)
		}
		_ = writer.Close()
		l.mu.Lock()
		defer l.mu.Unlock()
		l.open--
	}()
	return response, nil
}

func (l *library) serve(ctx context.Context, path api.Path, body []byte, out *json.Encoder) {
	var request struct {
		api.TranscriptRequest
		Text string
		All  bool
	}
	_ = json.Unmarshal(body, &request)
	switch id, log := l.log(request.ID); path {
	case api.ReadTranscript.Path:
		page, _ := conversation.From(log, min(request.Position, conversation.Position(len(log.entries))))
		if request.Backward {
			page, _ = conversation.Before(log, request.Position)
		}
		_ = out.Encode(api.Transcript{ID: id, Page: page})
	case api.Transcripts.Path:
		for ctx.Err() == nil {
			changed, followed := l.changed.Next(), id
			if request.Session != "" {
				followed = ""
			}
			now, log := l.log(followed)
			page, _ := conversation.From(log, request.Position)
			if now != id {
				page, _ = conversation.Before(log, conversation.End)
			}
			id, request.Position = now, page.Next
			if _ = out.Encode(api.Transcript{ID: id, Page: page}); !page.More {
				select {
				case <-changed:
				case <-ctx.Done():
				}
			}
		}
	case api.Searches.Path:
		query, _ := conversation.NewQuery(request.Text)
		whose := []api.Match{{Session: "design", Name: "design", Agent: "claude", Conversation: id}}
		if request.All {
			whose = append(whose, api.Match{Name: "An old idea", Agent: "codex", Conversation: "outside"})
		}
		for _, m := range whose {
			_, log := l.log(m.Conversation)
			_ = conversation.Search(ctx, log, query, time.Time{}, func(hit conversation.Hit) bool {
				m.Hit = hit
				return out.Encode(api.SearchProgress{Matches: []api.Match{m}}) == nil
			})
		}
		_ = out.Encode(api.SearchProgress{Done: true})
	default:
		<-ctx.Done()
	}
}

// liveRig is a rig whose commands run, against a library.
type liveRig struct {
	*rig
	*library
	messages chan tea.Msg
	said     []string
}

func withLibrary(t *testing.T, entries []conversation.Entry, test func(*liveRig)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		l := &library{
			logs: map[string][]conversation.Entry{"first": entries, "outside": {prompted("an old idea"), answered("the pelican plan")}}, current: "first",
			canned: map[api.Path]any{api.ListAgents.Path: []api.Agent{}}, asked: map[api.Path][]string{},
		}
		r := &liveRig{library: l, messages: make(chan tea.Msg, 1000)}
		r.rig = billing(t, func(o *Options, _ *environment) { o.Client = api.Through(l) }).resize(70, 20)
		r.runner.send, r.stage.terminal, r.stage.framed = func(msg tea.Msg) { r.messages <- msg }, r, true
		defer r.runner.stop()
		test(r)
	})
}

func (r *liveRig) Say(sequence string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.said = append(r.said, sequence)
}

func (r *liveRig) Lend(_ context.Context, use func() error) error { return use() }

// settle delivers messages until a second has brought none.
func (r *liveRig) settle() *liveRig {
	for {
		select {
		case msg := <-r.messages:
			r.runner.start(r.update(msg))
		case <-time.After(time.Second):
			synctest.Wait() // This tells the race detector that the others are at rest.
			r.draw()
			return r
		}
	}
}

func (r *liveRig) press(keys ...string) *liveRig {
	for _, name := range keys {
		r.runner.start(r.update(keyMsg(name)))
		r.settle()
	}
	return r
}

func (r *liveRig) append(entries ...conversation.Entry) *liveRig {
	r.change(func() { r.logs[r.current] = slices.Concat(r.logs[r.current], entries) })
	return r.settle()
}

func (r *liveRig) answer(path api.Path, answer any) *liveRig {
	r.change(func() { r.canned[path] = answer })
	return r
}

// sent checks the last request to a route for pieces of JSON.
func (r *liveRig) sent(path api.Path, pieces ...string) {
	r.t.Helper()
	all := r.asked[path]
	for _, piece := range pieces {
		if len(all) == 0 || !strings.Contains(all[len(all)-1], piece) {
			r.t.Fatalf("no %s in the last of %q", piece, all)
		}
	}
}

// reading opens a reader on awkward text, in a rig that has no daemon.
func (r *rig) reading() *rig {
	entries := append(turns(3), answered("# 見出し\n- **👩‍👩‍👧** `e\u0301`\n```go\n\t"+strings.Repeat("漢x", 90)+"\n```\n> "+strings.Repeat("word ", 40)),
		conversation.Entry{Kind: conversation.Error, Text: "overloaded"}, conversation.Compacted)
	page, _ := conversation.Before(memoryLog{entries: entries}, conversation.End)
	r.hit("c").dialogs.Page().(*reader).replace(api.Transcript{ID: "first", Page: page}, conversation.Page{}, true)
	return r.hit("k")
}

// searching opens a search that has results, in a rig that has no daemon.
func (r *rig) searching() *rig {
	p := r.hit("S", "漢").dialogs.Page().(*searchPage)
	m := &api.Match{Hit: conversation.Hit{Time: noon, Passage: strings.Repeat("🚀 word ", 6) + "漢字 and more"}}
	c := &foundConversation{subject: subject{host: r.hosts.primary(), name: "請求書", id: "first"}, matches: []*api.Match{m}, count: 9}
	*p.fresh() = searchResults{found: []*foundConversation{c, c}, selected: m, problems: []string{"one", "two"}}
	return r.deliver(ui.Callback(func() tea.Cmd { return nil }))
}
