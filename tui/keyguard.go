package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/ui"
)

const (
	// typingPause is the silence after which a key is taken to stand alone, and not to begin a sentence.
	typingPause = 750 * time.Millisecond
	// guardTime is how long the rail is guarded, from the cause and from each key that was dropped.
	guardTime = 3 * time.Second
	// pasteGap is too short for a person's next key, so what comes within it was pasted.
	pasteGap = 30 * time.Millisecond
)

// keyGuard keeps text off the rail, where each letter is a command, when the place that it is
// typed for has gone or did not open. While it is up, a letter acts only if a pause follows it.
type keyGuard struct {
	runner *runner
	status *status
	now    func() time.Time

	until time.Time
	// reason is a sentence that says why the guard is up.
	reason string
	// lastTyped is when a key was last held or dropped.
	lastTyped time.Time
	// held is the key that waits for its pause, or nil.
	held *tea.KeyMsg
}

func (g *keyGuard) raise(reason string, span time.Duration) {
	g.reason, g.until = reason, g.now().Add(span)
}

func (g *keyGuard) lower() { g.until, g.lastTyped, g.held = time.Time{}, time.Time{}, nil }

func (g *keyGuard) isUp() bool { return g.now().Before(g.until) }

// filter gives a key to press: at once, after a pause, or never.
func (g *keyGuard) filter(msg tea.KeyMsg, press func(tea.KeyMsg) tea.Cmd) tea.Cmd {
	typing := g.held != nil || g.now().Sub(g.lastTyped) < typingPause
	switch {
	case !g.isUp(), msg.Type == tea.KeyEscape:
	case typing, msg.Paste:
		g.drop()
		return nil
	case isText(msg), msg.Type == tea.KeyBackspace:
		return g.hold(&msg, press)
	}
	g.lower()
	return press(msg)
}

func (g *keyGuard) drop() {
	g.held, g.lastTyped = nil, g.now()
	g.raise(g.reason, guardTime)
	g.status.inform(g.reason + " What you type is ignored until you pause.")
}

func (g *keyGuard) hold(msg *tea.KeyMsg, press func(tea.KeyMsg) tea.Cmd) tea.Cmd {
	g.held, g.lastTyped = msg, g.now()
	g.raise(g.reason, guardTime)
	g.status.inform(g.reason)
	return g.runner.after(typingPause, ui.Callback(func() tea.Cmd {
		if g.held != msg {
			return nil
		}
		g.lower()
		g.status.clear()
		return press(*msg)
	}))
}

func isText(msg tea.KeyMsg) bool { return msg.Type == tea.KeyRunes || msg.Type == tea.KeySpace }
