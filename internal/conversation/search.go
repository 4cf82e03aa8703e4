package conversation

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"director/internal/text"
)

// Query is text to find, in any letter case and across the ends of lines.
type Query struct {
	pattern *regexp.Regexp
	sieve   sieve
}

const maxQuery = 1000

// NewQuery takes its text as it is: no character is special.
func NewQuery(words string) (*Query, error) {
	if words = text.Line(words); words == "" || len(words) > maxQuery {
		return nil, errors.New("give some text to search for, of up to 1,000 bytes")
	}
	return &Query{regexp.MustCompile("(?i)" + strings.ReplaceAll(regexp.QuoteMeta(words), " ", `\s+`)), newSieve(words)}, nil
}

// Find gives the start and the end of each match.
func (q *Query) Find(s string) [][]int { return q.pattern.FindAllStringIndex(s, -1) }

// MayBeIn reports whether some JSON is worth parsing.
func (q *Query) MayBeIn(json []byte) bool { return q.sieve.index(json) >= 0 }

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
			if passage := q.passage(plain(e.Text)); passage != "" {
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
	match := q.pattern.FindStringIndex(s)
	if match == nil {
		return ""
	}
	lead, trail := s[:match[0]], s[match[1]:]
	if cut := len(lead) - leadBytes; cut > 0 {
		for cut += strings.IndexAny(lead[cut:len(lead)-leadBytes/2], " \n") + 1; !utf8.RuneStart(lead[cut]); {
			cut++
		}
		lead = "…" + lead[cut:]
	}
	if len(trail) > trailBytes {
		trail = strings.ToValidUTF8(trail[:trailBytes], "") + "…"
	}
	return text.Line(lead + s[match[0]:match[1]] + trail)
}
