package remote

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"director/internal/text"
)

const (
	// maxItem is the size of the largest request, answer or item of a stream.
	maxItem = 16 << 20
	// maxLabel is the most characters in a field that is shown on one line.
	maxLabel = 4096
)

// What a field holds, by its name.
var (
	idFields    = []string{"id", "session", "sessions", "supervisor", "parent", "mission", "assignee", "heir", "dialog", "from", "to", "removed", "viewed", "run", "author", "reviewer", "on_behalf_of", "successor", "collides_with"}
	labelFields = []string{"name", "from_name", "title", "label", "badge", "agent", "model", "last_model", "unpriced_models", "tool", "passage", "conversation", "dir", "error", "warnings", "explanation", "attention_reason", "branch", "base", "remote", "repository", "url", "path", "outlook"}
)

// border is all that is done to JSON between this machine and a host.
type border struct {
	host string
	// merged gives each id that arrives the host's name, so that it equals no other host's.
	merged bool
}

// depart keeps this machine's environment here, and gives the host its own ids back. Another host's
// stay as they are, and so match nothing.
func (b border) depart(f fields) {
	if _, has := f["env"]; has {
		f["env"] = json.RawMessage("null")
	}
	for _, name := range idFields {
		var refs []string
		if ref, has := f.text(name); has && b.merged {
			f[name], _ = json.Marshal(strings.TrimSuffix(ref, "@"+b.host))
		} else if b.merged && json.Unmarshal(f[name], &refs) == nil {
			for i, ref := range refs {
				refs[i] = strings.TrimSuffix(ref, "@"+b.host)
			}
			f[name], _ = json.Marshal(refs)
		}
	}
}

// arrive returns a field's value with nothing in it but text, and a screen's colours.
func (b border) arrive(field string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			// Go would read "NAME" as "name", so the lists above would miss it.
			if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
				delete(value, name)
			} else {
				value[name] = b.arrive(name, inner)
			}
		}
	case []any:
		for i, inner := range value {
			value[i] = b.arrive(field, inner)
		}
	case string:
		return b.words(field, value)
	}
	return value
}

var oneLine = strings.NewReplacer("\n", " ", "\t", " ")

func (b border) words(field, s string) string {
	isID := slices.Contains(idFields, field)
	switch {
	case field == "lines":
		return strings.Join(text.Screen([]string{strings.ReplaceAll(s, "\n", " ")}), "")
	case !isID && !slices.Contains(labelFields, field):
		return text.PlainLines(s)
	}
	s = text.Clip(oneLine.Replace(text.Plain(s)), maxLabel)
	if isID && b.merged && s != "" {
		s += "@" + b.host
	}
	return s
}

// arrivals is the body of a host's answer, each line of which has been through arrive.
type arrivals struct {
	io.Closer
	border border
	lines  *bufio.Scanner
	ready  bytes.Buffer
}

func (b border) filter(body io.ReadCloser) io.ReadCloser {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxItem)
	return &arrivals{Closer: body, border: b, lines: lines}
}

func (a *arrivals) Read(p []byte) (int, error) {
	if a.ready.Len() == 0 {
		if !a.lines.Scan() {
			return 0, io.EOF
		}
		var item any
		decoder := json.NewDecoder(bytes.NewReader(a.lines.Bytes()))
		decoder.UseNumber()
		if err := decoder.Decode(&item); err != nil {
			return 0, fmt.Errorf("%s sent what is not JSON: %w", a.border.host, err)
		}
		if err := json.NewEncoder(&a.ready).Encode(a.border.arrive("", item)); err != nil {
			return 0, err
		}
	}
	return a.ready.Read(p)
}
