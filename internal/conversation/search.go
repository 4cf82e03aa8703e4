package conversation

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"director/internal/text"
)

// Query is text to find, in any letter case.
type Query struct {
	text string
	// whole finds the text, and unescaped the longest stretch of it that no writer of JSON escapes.
	whole, unescaped sieve
}

const maxQuery = 1000

// NewQuery takes its text as it is: no character is special.
func NewQuery(words string) (*Query, error) {
	if words = strings.TrimSpace(text.Plain(words)); words == "" || len(words) > maxQuery {
		return nil, errors.New("give some text to search for, of up to 1,000 bytes")
	}
	stretches := strings.FieldsFunc(words, func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(`"\<>&`, r) })
	longest := slices.MaxFunc(append(stretches, ""), func(a, b string) int { return len(a) - len(b) })
	return &Query{words, newSieve(words), newSieve(longest)}, nil
}

// Find gives the start and the end of each match.
func (q *Query) Find(s string) (matches [][]int) {
	data := []byte(s)
	for at := q.index(data, 0); at >= 0; at = q.index(data, at+len(q.text)) {
		matches = append(matches, []int{at, at + len(q.text)})
	}
	return matches
}

func (q *Query) index(data []byte, from int) int {
	for ; ; from++ {
		ahead := q.whole.index(data[from:])
		if ahead < 0 {
			return -1
		}
		if from += ahead; strings.EqualFold(string(data[from:from+len(q.text)]), q.text) {
			return from
		}
	}
}

// MayBeIn reports whether some JSON is worth parsing.
func (q *Query) MayBeIn(json []byte) bool { return q.unescaped.index(json) >= 0 }

// Hit is a prompt or an answer that matches.
type Hit struct {
	Kind Kind      `json:"kind"`
	Time time.Time `json:"time"`
	// Passage is the first match with the words around it, on one line.
	Passage  string   `json:"passage"`
	Position Position `json:"position"`
}

// Search gives a log's hits since a time, in order, until each returns false.
func Search(ctx context.Context, log Log, q *Query, since time.Time, each func(Hit) bool) error {
	seen := map[string]bool{}
	return log.Sift(ctx, q, func(r Record) bool {
		for _, e := range r.Entries {
			if !e.Spoken() || e.Time.Before(since) || e.Key != "" && seen[e.Key] {
				continue
			}
			if passage := q.passage(e.Text); passage != "" {
				seen[strings.Clone(e.Key)] = true
				if !each(Hit{e.Kind, e.Time.UTC().Truncate(time.Second), passage, e.Position}) {
					return false
				}
			}
		}
		return true
	})
}

// How many bytes a passage has before and after its match, at most.
const leadBytes, trailBytes = 40, 100

func (q *Query) passage(s string) string {
	start := q.index([]byte(s), 0)
	if start < 0 {
		return ""
	}
	lead, match, trail := s[:start], s[start:start+len(q.text)], s[start+len(q.text):]
	if cut := len(lead) - leadBytes; cut > 0 {
		cut += strings.IndexAny(lead[cut:len(lead)-leadBytes/2], " \n") + 1
		lead = "…" + strings.ToValidUTF8(lead[cut:], "")
	}
	if len(trail) > trailBytes {
		trail = strings.ToValidUTF8(trail[:trailBytes], "") + "…"
	}
	return text.Line(text.Plain(lead) + match + trail)
}
