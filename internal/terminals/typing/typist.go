// Package typing presses keys in a session: it submits prompts, answers dialogs and interrupts turns.
// It reads the screen before each key, and starts no process.
package typing

import (
	"context"
	"strings"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/ledger"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

// RecheckInterval is how soon a screen that stood in the way is read again. Leaving copy mode prints nothing.
const RecheckInterval = 250 * time.Millisecond

// Terminal is the part of a tmux.Terminal that typing uses.
type Terminal interface {
	Capture(ctx context.Context, history int) (tmux.Pane, []string, error)
	Load(ctx context.Context, buffer tmux.Buffer, text string) error
	LoadEnter(ctx context.Context, buffer tmux.Buffer) error
	Holds(ctx context.Context, buffer tmux.Buffer) (bool, error)
	Discard(ctx context.Context, buffers ...tmux.Buffer)
	Paste(ctx context.Context, buffer tmux.Buffer) error
	Type(ctx context.Context, buffer tmux.Buffer) error
	Press(ctx context.Context, keys ...string) error
}

// Typist types into one launch. Submit must not be called concurrently.
type Typist struct {
	Terminal Terminal
	Launch   ledger.Launch
	// Profile gives the session's, as the user's files have it now.
	Profile func() *agent.Profile
	// Alive reports whether the program still runs.
	Alive func() bool
	// CatchUp returns once the ledger has what the screen shows now.
	CatchUp func()

	answering sync.Mutex
	// swallowed is a prompt whose paste may have been lost, and repasted one that has had a second.
	swallowed, repasted fleet.PromptID
}

// Typeable is a prompt without what could end a paste early, or submit it.
func Typeable(prompt string) string {
	return strings.TrimRight(text.Plain(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(prompt)), "\n")
}
