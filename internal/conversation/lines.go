package conversation

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Format says what the lines of an agent's log mean.
type Format struct {
	// Entries reads one line, and gives nothing for a line that it does not know. An entry with no time
	// gets the line's "timestamp".
	Entries func(line gjson.Result) []Entry
	// Summary is given the log, whose Head and Tail it will want.
	Summary func(*Lines) Summary
	// Unspoken marks, near their starts, lines that have no prompt and no answer, so that a search
	// need not look at them. With its quotes, a mark cannot be in a string.
	Unspoken []string
	// Earlier, if set, lists the files that the conversation began in.
	Earlier func(*Lines) []Part
}

// Lines is a log with a line of JSON for each record. A position is an offset in its parts, taken as one file.
type Lines struct {
	format   *Format
	id, path string
}

// At is the log of a conversation in this format.
func (f *Format) At(id, path string) *Lines { return &Lines{f, id, path} }

// ID implements Log.
func (l *Lines) ID() string { return l.id }

// Path implements Log.
func (l *Lines) Path() string { return l.path }

// Summary implements Log.
func (l *Lines) Summary() Summary { return l.format.Summary(l) }

// Updated implements Log.
func (l *Lines) Updated() time.Time {
	info, err := os.Stat(l.path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (l *Lines) open() (*joinedFile, error) {
	var earlier []Part
	if l.format.Earlier != nil {
		earlier = l.format.Earlier(l)
	}
	return openJoined(earlier, l.path)
}

// record is checked for damage only if it says anything, since most lines of a log do not.
func (l *Lines) record(at int64, line []byte) Record {
	json := gjson.ParseBytes(line)
	r := Record{Position: Position(at), Next: Position(at + int64(len(line)) + 1), Entries: l.format.Entries(json)}
	if len(r.Entries) == 0 || !gjson.ValidBytes(line) {
		r.Entries = nil
		return r
	}
	logged := json.Get("timestamp").Time()
	for i := range r.Entries {
		e := &r.Entries[i]
		if e.Position = r.Position; e.Time.IsZero() {
			e.Time = logged
		}
	}
	return r
}

// Backward implements Log.
func (l *Lines) Backward(before Position, each func(Record) bool) error {
	file, err := l.open()
	if err != nil {
		return err
	}
	defer file.close()
	return file.linesBackward(int64(before), func(at int64, line []byte) bool { return each(l.record(at, line)) })
}

// Forward implements Log.
func (l *Lines) Forward(from Position, each func(Record) bool) error {
	file, err := l.open()
	if err != nil {
		return err
	}
	defer file.close()
	return file.lines(int64(from), func(at int64, line []byte) bool { return each(l.record(at, line)) })
}

// Sift implements Log.
func (l *Lines) Sift(ctx context.Context, q *Query, each func(Record) bool) error {
	file, err := l.open()
	if err != nil {
		return err
	}
	defer file.close()
	return file.lines(file.borrowed, func(at int64, line []byte) bool {
		// The cheaper test goes first.
		if len(line) > longLine && l.unspoken(line) || !q.MayBeIn(line) || l.unspoken(line) {
			return ctx.Err() == nil
		}
		return each(l.record(at, line))
	})
}

// markBytes is how much of a line's start is looked at for a mark.
const markBytes, longLine = 400, 4 << 10

func (l *Lines) unspoken(line []byte) bool {
	return slices.ContainsFunc(l.format.Unspoken, func(mark string) bool { return bytes.Contains(line[:min(len(line), markBytes)], []byte(mark)) })
}

// summaryBytes is how far from either end of a log a summary is looked for.
const summaryBytes = 256 << 10

// Head is the first value at a path in the lines near the start of the log's own file.
func (l *Lines) Head(path string) (value gjson.Result) {
	if file, err := openJoined(nil, l.path); err == nil {
		defer file.close()
		_ = file.lines(0, func(at int64, line []byte) bool {
			value = gjson.GetBytes(line, path)
			return !value.Exists() && at < summaryBytes
		})
	}
	return value
}

// Tail is the last string at one of the paths in the short lines near its end. An earlier path wins.
func (l *Lines) Tail(paths ...string) string {
	values, read := make([]string, len(paths)), 0
	for line := range LinesBackward(l.path) {
		for i, path := range paths {
			if values[i] == "" && len(line) < longLine && bytes.Contains(line, []byte(path[strings.LastIndex(path, ".")+1:]+`"`)) {
				values[i] = gjson.GetBytes(line, path).Str
			}
		}
		// A better one would be logged beside a lesser.
		if read += len(line); cmp.Or(values...) != "" {
			read = max(read, summaryBytes-longLine)
		}
		if values[0] != "" || read > summaryBytes {
			break
		}
	}
	return cmp.Or(values...)
}

// maxPreamble is how much a log may have before its first prompt.
const maxPreamble = 16 << 20

// FirstPrompt is empty for a conversation that has none near its start.
func (l *Lines) FirstPrompt() (prompt string) {
	_ = l.Forward(0, func(r Record) bool {
		for _, e := range r.Entries {
			if e.Kind == Prompt && prompt == "" {
				prompt = e.Text
			}
		}
		return prompt == "" && r.Position < maxPreamble
	})
	return prompt
}
