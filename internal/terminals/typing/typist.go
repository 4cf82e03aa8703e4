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
	"director/internal/system/proc"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

// Typist types into one launch.
type Typist struct {
	Terminal *tmux.Terminal
	Launch   ledger.Launch
	Process  proc.Process
	// Profile gives the one by which the screen is read now.
	Profile func() *agent.Profile
	// TakesPastes reports whether the program tells a paste from keys.
	TakesPastes func() bool
	// Silence is how long ago the program last printed.
	Silence func() time.Duration
	// Drain returns once the ledger has what the program has reported so far.
	Drain func(context.Context)
	// CatchUp returns once the ledger has what the screen shows now.
	CatchUp func()
	// Submitted is told of a prompt that was seen to go in, before that leaves its queue.
	Submitted func(fleet.PromptID)

	answering sync.Mutex
	// prompting guards the fields below.
	prompting sync.Mutex
	attempt   attempt
	// lastLine is the end of the last prompt, which a program may only have echoed.
	lastLine string
}

// attempt is what this daemon has tried with one prompt. How far that got is kept in tmux.
type attempt struct {
	prompt         fleet.PromptID
	pastes, enters int
	// shown is when the input box was first seen with the text. Watched is set once that had a viewer.
	shown   time.Time
	watched bool
	// unread is set once the program has left input unread.
	unread    bool
	submitted bool
}

// Typeable is a prompt without what could end a paste early, or submit it.
func Typeable(prompt string) string {
	return strings.TrimRight(text.Plain(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(prompt)), "\n")
}
