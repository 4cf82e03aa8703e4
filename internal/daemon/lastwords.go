package daemon

import (
	"context"
	"slices"
	"strings"
	"time"

	"director/internal/text"
)

const (
	lastWordsLines = 12
	lastWordsChars = 2000
	// lastWordsPatience keeps a slow tmux from delaying the state that the words go with.
	lastWordsPatience = 200 * time.Millisecond
)

// lastWords is the end of the screen of a session whose Supervisor would want it.
func (t *tracker) lastWords() string {
	if s := t.daemon.ledger.Now().Sessions[t.session]; s == nil || s.Supervisor == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(t.life, lastWordsPatience)
	defer cancel()
	pane, captured, _ := t.daemon.tmux.Capture(ctx, t.launch, 1)
	var lines []string
	for _, line := range shown(pane, captured) {
		lines = append(lines, strings.TrimRight(text.Plain(line), " "))
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	words := []rune(strings.Join(lines[max(0, len(lines)-lastWordsLines):], "\n"))
	return string(words[max(0, len(words)-lastWordsChars):])
}
