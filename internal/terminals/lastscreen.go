package terminals

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"director/internal/ledger"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

// keptBytes bounds what an ended session leaves in the store.
const keptBytes = 256 << 10

// archiveScreen moves an ended session's last screen into the store, and only then closes its
// terminal. It reports false if the context ends first.
func (t *tracker) archiveScreen(ctx context.Context) bool {
	return async.Retry(ctx, "keep a last screen", func() error {
		if t.launch.Session() != nil {
			lines, err := t.lastScreen(ctx)
			if err == nil && t.launch.Session() != nil {
				err = t.Ledger.SaveScreen(t.launch.SessionID, strings.Join(lines, "\n"))
			}
			if err != nil && !errors.Is(err, tmux.ErrGone) {
				return err
			}
		}
		return t.terminal.Close(ctx)
	})
}

func (t *tracker) lastScreen(ctx context.Context) ([]string, error) {
	for try := 0; ; try++ {
		pane, captured, err := t.terminal.Capture(ctx, tmux.KeptHistory)
		if err != nil {
			return nil, err
		}
		// Until the pane is dead, tmux may not have read the last of the output.
		if !pane.Dead && try < statusTries {
			t.terminal.Reap()
			async.Sleep(ctx, time.Duration(try)*time.Millisecond)
			continue
		}
		lines, size := programsLines(pane, captured), 0
		for i, line := range slices.Backward(lines) {
			size += len(line)
			if size > keptBytes {
				return lines[i+1:], nil
			}
		}
		return lines, nil
	}
}

// programsLines is what the program left on its screen, without the line that tmux 3.2 adds to a dead pane.
func programsLines(pane tmux.Pane, captured []string) []string {
	if last := len(captured) - 1; pane.Dead && last >= 0 && strings.HasPrefix(text.Plain(captured[last]), "Pane is dead") {
		captured = captured[:last]
	}
	return text.Screen(captured)
}

const (
	lastWordsLines = 12
	lastWordsChars = 2000
	// lastWordsTimeout keeps a slow tmux from delaying the state that the words go with.
	lastWordsTimeout = time.Second
)

// lastWords is the end of the screen of a session whose Supervisor would want it, or of an agent, which may have asked something there.
func lastWords(ctx context.Context, launch ledger.Launch, terminal *tmux.Terminal) string {
	if s := launch.Session(); s == nil || s.Supervisor == "" && (!s.IsAgent() || !s.HadTurn) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, lastWordsTimeout)
	defer cancel()
	pane, captured, _ := terminal.Capture(ctx, 1)
	var lines []string
	for _, line := range programsLines(pane, captured) {
		lines = append(lines, strings.TrimRight(text.Plain(line), " "))
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	words := []rune(strings.Join(lines[max(0, len(lines)-lastWordsLines):], "\n"))
	return string(words[max(0, len(words)-lastWordsChars):])
}
