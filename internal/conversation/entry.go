// Package conversation reads an agent's log in one shape, whatever the agent. It never writes to one.
package conversation

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"director/internal/text"
)

// Kind is what an entry is.
type Kind string

// The kinds of entry.
const (
	Prompt Kind = "prompt"
	Answer Kind = "answer"
	Tool   Kind = "tool"
	// Error is the model's API failing, and Note something that the agent did by itself, such as compacting.
	Error Kind = "error"
	Note  Kind = "note"
	// Usage is what one request to the model used.
	Usage Kind = "usage"
)

// Position orders the records of one log. It means nothing else.
type Position int64

// Entry is one thing that was said or done. None of its text can command a terminal.
type Entry struct {
	Kind Kind      `json:"kind"`
	Time time.Time `json:"time"`
	// Text is whole. For a tool it is the gist of the call, on one line.
	Text string `json:"text"`
	// Tool is the tool's name. It is empty in a result whose call has not been read.
	Tool   string `json:"tool,omitempty"`
	Input  string `json:"input,omitempty"`
	Output string `json:"output,omitempty"`
	Failed bool   `json:"failed,omitempty"`

	Tokens *Tokens `json:"usage,omitempty"`

	Position Position `json:"position"`
	// Key, if there is one, is shared with the later entries of its kind that add to this one.
	Key string `json:"key,omitempty"`
}

// Tokens mean the same for every agent: Input leaves out the cache, and Output has the reasoning.
type Tokens struct {
	Model      string `json:"model"`
	Input      int64  `json:"input_tokens"`
	Output     int64  `json:"output_tokens"`
	CacheRead  int64  `json:"cache_read_tokens"`
	CacheWrite int64  `json:"cache_write_tokens"`

	// Cost is in US dollars, or 0 if the agent gives none.
	Cost float64 `json:"-"`
	// HourWrites is the part of CacheWrite that is kept for an hour. With WritesUntold, all writes are in Input.
	HourWrites   int64 `json:"-"`
	WritesUntold bool  `json:"-"`
	// Aside is a request that says nothing of the conversation's size, such as a sub-agent's.
	Aside bool `json:"-"`
}

// Shown reports whether the entry is for a person to read.
func (e Entry) Shown() bool { return e.Kind != Usage && (e.Kind != Tool || e.Tool != "") }

// Spoken reports whether the entry is a prompt or an answer.
func (e Entry) Spoken() bool { return e.Kind == Prompt || e.Kind == Answer }

// Call is the entry for a call of a tool, whose input is JSON.
func Call(key, tool string, input gjson.Result) Entry {
	e := Entry{Kind: Tool, Key: key, Tool: tool, Text: input.Str, Input: input.Str}
	if !input.IsObject() {
		return e
	}
	for _, name := range []string{"command", "cmd", "pattern", "file_path", "filePath", "path", "url", "query", "description", "prompt", "questions.0.question"} {
		e.Text = cmp.Or(e.Text, input.Get(name).String())
	}
	var fields []string
	for name, value := range input.ForEach {
		fields = append(fields, name.Str+": "+value.String())
	}
	e.Input = strings.Join(fields, "\n")
	e.Text = cmp.Or(e.Text, e.Input)
	return e
}

// Result is the entry that completes the call with that key.
func Result(key, output string, failed bool) Entry {
	return Entry{Kind: Tool, Key: key, Output: output, Failed: failed}
}

// Used is the entry for what the request with that key has used.
func Used(key string, tokens Tokens) Entry { return Entry{Kind: Usage, Key: key, Tokens: &tokens} }

// Compacted stands where the agent replaced the conversation so far with a summary.
var Compacted = Entry{Kind: Note, Text: "The conversation was compacted."}

// TextOf is a string, or the text of a list of parts.
func TextOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var parts []string
	for _, part := range content.ForEach {
		if text := part.Get("text"); text.Exists() {
			parts = append(parts, text.Str)
		}
	}
	return strings.Join(parts, "\n")
}

const (
	maxGist = 200
	// maxToolText is how many bytes of a tool's input or output are kept, half from each end.
	maxToolText = 16 << 10
)

// sanitized makes entries safe to draw, and leaves out those that say nothing.
func sanitized(entries []Entry) (fit []Entry) {
	for _, e := range entries {
		e.Time = e.Time.UTC().Truncate(time.Second)
		e.Tool, e.Input, e.Output = text.Line(e.Tool), plain(bothEnds(e.Input)), plain(bothEnds(e.Output))
		if e.Kind == Tool {
			e.Text = text.Clip(text.Line(bothEnds(e.Text)), maxGist)
		} else {
			e.Text = plain(e.Text)
		}
		if e.Text != "" || e.Kind == Tool || e.Kind == Usage {
			fit = append(fit, e)
		}
	}
	return fit
}

// plain keeps the indentation of the first line.
func plain(s string) string {
	return strings.TrimRight(strings.TrimLeft(text.PlainLines(s), "\n"), " \t\n")
}

func bothEnds(s string) string {
	if len(s) <= maxToolText {
		return s
	}
	return strings.ToValidUTF8(s[:maxToolText/2]+"\n…\n"+s[len(s)-maxToolText/2:], "")
}

// Join puts entries that were read apart into one list, in which each call has its result.
func Join(lists ...[]Entry) []Entry {
	type identity struct {
		kind Kind
		key  string
	}
	joined, places := []Entry{}, map[identity]int{}
	for _, list := range lists {
		for _, e := range list {
			if at, seen := places[identity{e.Kind, e.Key}]; seen && e.Key != "" {
				joined[at].add(e)
			} else {
				places[identity{e.Kind, e.Key}] = len(joined)
				joined = append(joined, e)
			}
		}
	}
	return joined
}

func (e *Entry) add(later Entry) {
	e.Text, e.Tool, e.Input, e.Output = cmp.Or(later.Text, e.Text), cmp.Or(later.Tool, e.Tool), cmp.Or(later.Input, e.Input), cmp.Or(later.Output, e.Output)
	e.Failed, e.Tokens = e.Failed || later.Failed, cmp.Or(later.Tokens, e.Tokens)
}
