// Package modelstub is a scripted model on loopback, for running real agents in tests. It speaks
// the Anthropic Messages, OpenAI Responses and Gemini APIs.
//
// A script is chosen by a cue, a word in the turn's prompt. Its place in the script is read from
// the conversation, so a request that is retried gets the same reply.
package modelstub

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"director/fleet"
)

// defaultAnswer ends a turn that has no script, or whose script has run out.
const defaultAnswer = "Stub answer. All done."

// Request is what an agent asked the model in one of its turns.
type Request struct {
	// Cue chose the script, and Prompt is the text that held it, or else the newest text.
	Cue, Prompt string
	// Results are those of the tools called since the prompt.
	Results []string
	// Body is the whole request, with the system prompt and the earlier turns.
	Body string
}

// Server is a running stub.
type Server struct {
	URL string

	mu       sync.Mutex
	scripts  map[string]func(Request) Reply
	requests []Request
	bills    []Bill

	fiveHour, weekly fleet.Allowance
}

// Start serves until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{scripts: map[string]func(Request) Reply{}}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// On scripts the turns whose prompt has the cue: a reply to the prompt, then one to each tool's
// result. It returns the cue.
func (s *Server) On(cue string, replies ...Reply) string {
	return s.Handle(cue, func(r Request) Reply {
		if len(r.Results) < len(replies) {
			return replies[len(r.Results)]
		}
		return Say(defaultAnswer)
	})
}

// Handle is On for replies that depend on the request.
func (s *Server) Handle(cue string, script func(Request) Reply) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[cue] = script
	return cue
}

// Requests are those made so far in turns with this cue, or with none.
func (s *Server) Requests(cue string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return r.Cue != cue })
}

type speaker int

const (
	person speaker = iota
	model
	tool
)

type utterance struct {
	by   speaker
	text string
}

// conversation is a request in no API's terms.
type conversation struct {
	said     []utterance
	tools    []string
	streamed bool
	// parameters tell apart the tools that have one name, where an API needs that.
	parameters map[string][]string
}

// dialect is one API.
type dialect interface {
	parse(path string, body []byte) (conversation, error)
	// whole is an answer that is not streamed.
	whole(text string, bill Bill) object
	text(out events, pieces iter.Seq[string])
	call(out events, name string, args object)
	// limit sets the headers of a refusal for a usage limit, and gives its error.
	limit(header http.Header, resets time.Time) object
	allow(header http.Header, fiveHour, weekly fleet.Allowance)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var api dialect
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "count_tokens"), strings.HasSuffix(path, "countTokens"):
		writeJSON(w, http.StatusOK, object{"input_tokens": 10, "totalTokens": 10})
		return
	case strings.HasSuffix(path, "/messages"):
		api = anthropic{}
	case strings.HasSuffix(path, "/responses"):
		api = openAI{}
	case strings.HasSuffix(path, "enerateContent"):
		api = gemini{}
	default:
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	talk, err := api.parse(r.URL.Path, body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// Agents ask for titles and the like with no tools, and those requests are no turns.
	reply, bill := Say("Stub title"), Bill{Model: modelOf(r.URL.Path, body), Side: true}
	if len(talk.tools) > 0 {
		request, script := s.record(talk, string(body))
		// Qwen Code sends its tools along when it asks what the person might type next.
		reply, bill.Cue, bill.Side = script(request), request.Cue, strings.Contains(request.Body, "[SUGGESTION MODE")
	}
	if reply.hold != nil {
		select {
		case <-reply.hold.opened:
		case <-r.Context().Done():
			return
		}
	}
	s.tellAllowances(api, w.Header())
	switch {
	case time.Now().Before(reply.resets):
		writeJSON(w, http.StatusTooManyRequests, object{"type": "error", "error": api.limit(w.Header(), reply.resets)})
	case reply.status != 0:
		writeJSON(w, reply.status, object{"type": "error", "error": object{"type": "invalid_request_error", "message": "Scripted failure"}})
	case !talk.streamed:
		writeJSON(w, http.StatusOK, api.whole(reply.text, s.bill(api, bill)))
	case reply.call != nil:
		name, args := reply.call.spell(talk)
		api.call(startEvents(w, s.bill(api, bill)), name, args)
	default:
		api.text(startEvents(w, s.bill(api, bill)), reply.pieces(r.Context().Done()))
	}
}

// record finds the newest cue since the model's last answer.
func (s *Server) record(talk conversation, body string) (Request, func(Request) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request := Request{Body: body}
	for _, said := range slices.Backward(talk.said) {
		if said.by == model || request.Cue != "" {
			break
		}
		if said.by == tool {
			request.Results = slices.Insert(request.Results, 0, said.text)
		} else if cue := s.lastCue(said.text); cue != "" || request.Prompt == "" {
			request.Cue, request.Prompt = cue, said.text
		}
	}
	s.requests = append(s.requests, request)
	if script := s.scripts[request.Cue]; script != nil {
		return request, script
	}
	return request, func(Request) Reply { return Say(defaultAnswer) }
}

func (s *Server) lastCue(text string) string {
	last, lastAt := "", -1
	for cue := range s.scripts {
		if at := strings.LastIndex(text, cue); at > lastAt || at >= 0 && at == lastAt && len(cue) > len(last) {
			last, lastAt = cue, at
		}
	}
	return last
}

func (r Reply) pieces(gone <-chan struct{}) iter.Seq[string] {
	return func(yield func(string) bool) {
		for step := 1; r.stream != nil; step++ {
			if !yield(fmt.Sprintf("Streaming step %d.\n\n", step)) {
				return
			}
			select {
			case <-time.After(400 * time.Millisecond):
			case <-r.stream.opened:
				r.stream = nil
			case <-gone:
				return
			}
		}
		yield(r.text)
	}
}

const limitMessage = "Scripted usage limit"

func unixSeconds(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }

// secondsUntil rounds up, so that whoever waits that long is not refused again.
func secondsUntil(t time.Time) string { return strconv.Itoa(int(time.Until(t).Seconds()) + 1) }

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(body))
}

func encode(body object) string {
	data, _ := json.Marshal(body)
	return string(data)
}

// events is a stream of server-sent events.
type events struct {
	w    http.ResponseWriter
	bill Bill
}

func startEvents(w http.ResponseWriter, bill Bill) events {
	w.Header().Set("Content-Type", "text/event-stream")
	return events{w, bill}
}

func (e events) send(kind string, body object) {
	if kind != "" {
		body["type"] = kind
		fmt.Fprintf(e.w, "event: %s\n", kind)
	}
	fmt.Fprintf(e.w, "data: %s\n\n", encode(body))
	_ = http.NewResponseController(e.w).Flush()
}
