package conversation

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"director/internal/text"
)

// End is after the last record of every log.
const End Position = math.MaxInt64

// Record is a line or a row of a log. Next is where to read on. For a record that is still being
// rewritten, that is its own position.
type Record struct {
	Position, Next Position
	Entries        []Entry
}

// Log is where an agent keeps one conversation. Each reading goes on until its function returns false.
type Log interface {
	ID() string
	Updated() time.Time
	// Summary is empty for a log that is no conversation of its own, such as a sub-agent's.
	Summary() Summary
	// Path is a file that changes when the log does.
	Path() string
	// Backward reads the records before a position, the newest first. Forward reads from one on.
	Backward(before Position, each func(Record) bool) error
	Forward(from Position, each func(Record) bool) error
	// Sift reads, in order, at least the records that have the query's text. It leaves out what the
	// log only borrows from another.
	Sift(ctx context.Context, q *Query, each func(Record) bool) error
}

// Summary tells a conversation from others in a list.
type Summary struct {
	Title, Dir string
}

const maxTitle = 100

// Titled is a summary with the first of the titles that says anything.
func Titled(dir string, titles ...string) Summary {
	return Summary{Title: text.Clip(text.Line(bothEnds(cmp.Or(titles...))), maxTitle), Dir: dir}
}

// Page is a stretch of a conversation. Join puts pages together.
type Page struct {
	Entries []Entry `json:"entries"`
	// Start is where the page before this one ends, or 0 if there is none. Next is where the one after it starts.
	Start Position `json:"start"`
	Next  Position `json:"next"`
	// More means that a page which was read forward does not reach the end.
	More bool `json:"more"`
}

// pageBytes is about the most text that a page has. One entry can be longer.
const pageBytes = 256 << 10

// Size is about how many bytes entries take in memory.
func Size(entries []Entry) (bytes int) {
	for _, e := range entries {
		bytes += 500 + len(e.Text) + len(e.Input) + len(e.Output)
	}
	return bytes
}

// Before reads the page that ends at a position.
func Before(log Log, before Position) (page Page, err error) {
	var newestFirst []Entry
	bytes := 0
	err = log.Backward(before, func(r Record) bool {
		if page.Next == 0 || r.Next == r.Position {
			page.Next = r.Next
		}
		fit := sanitized(r.Entries)
		slices.Reverse(fit)
		newestFirst, bytes = append(newestFirst, fit...), bytes+Size(fit)
		if bytes >= pageBytes {
			page.Start = r.Position
		}
		return bytes < pageBytes
	})
	slices.Reverse(newestFirst)
	page.Entries = Join(newestFirst)
	return page, err
}

// From reads the page that starts at a position.
func From(log Log, from Position) (Page, error) {
	page, bytes, unfinished := Page{Start: from, Next: from}, 0, false
	err := log.Forward(from, func(r Record) bool {
		if page.More = bytes >= pageBytes && !unfinished; page.More {
			return false
		}
		fit := sanitized(r.Entries)
		page.Entries, bytes = append(page.Entries, fit...), bytes+Size(fit)
		if !unfinished {
			page.Next, unfinished = r.Next, r.Next == r.Position
		}
		return true
	})
	page.Entries = Join(page.Entries)
	return page, err
}

// EndOf is where a log would be read on from, by one who had read all that it has now.
func EndOf(log Log) (end Position) {
	_ = log.Backward(End, func(last Record) bool {
		end = last.Next
		return false
	})
	return end
}

// LastAnswer is the whole of the latest answer, which may have been logged in parts.
func LastAnswer(log Log) (string, error) {
	var parts []Entry
	err := log.Backward(End, func(r Record) bool {
		for _, e := range slices.Backward(sanitized(r.Entries)) {
			if e.Kind == Answer {
				parts = append(parts, e)
			} else if e.Kind != Usage && len(parts) > 0 {
				return false
			}
		}
		return true
	})
	slices.Reverse(parts)
	var texts []string
	for _, e := range Join(parts) {
		texts = append(texts, e.Text)
	}
	return strings.Join(texts, "\n\n"), err
}
