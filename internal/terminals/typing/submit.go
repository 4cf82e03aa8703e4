package typing

import (
	"context"
	"regexp"
	"time"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
)

const (
	// pasteDelay is how long a program is given to take a paste in, and to open a dialog over it.
	pasteDelay = 250 * time.Millisecond
	// pasteTimeout is how long an agent is given to show a paste. A long one can take many seconds.
	pasteTimeout = time.Minute
	// enterTimeout is how long an agent is given to empty its box before Enter is pressed again.
	enterTimeout = 1500 * time.Millisecond
)

// openEnding would make Enter mean something else to an agent: a new line, or a name to complete.
var openEnding = regexp.MustCompile(`(\\|(^|\s)[@$]\S*)$`)

func (t *Typist) pasteOf(p fleet.Prompt) string {
	if t.Profile().IsAgent() && openEnding.MatchString(p.Text) {
		return p.Text + " "
	}
	return p.Text
}

func buffersOf(p fleet.PromptID) (words, enter tmux.Buffer) {
	return tmux.Buffer(p), tmux.Buffer(p + "-enter")
}

// Submit takes a prompt as far as it safely can. It may be cut off anywhere, and called again by
// another daemon: what is left of the two buffers says how far it got.
func (t *Typist) Submit(ctx context.Context, p fleet.Prompt) (Obstacle, error) {
	words, enter := buffersOf(p.ID)
	if p.Begun != t.Launch.ID {
		if held, err := t.Obstacle(ctx); held != "" {
			return held, err
		}
		if err := t.Terminal.Load(ctx, words, t.pasteOf(p)); err != nil {
			return "", err
		}
		if err := t.Terminal.LoadEnter(ctx, enter); err != nil {
			return "", err
		}
		if _, err := t.Launch.Change(func(f *fleet.Fleet) error {
			f.BeginPrompt(t.Launch.SessionID, p.ID)
			return nil
		}); err != nil {
			return "", err
		}
	}
	if unpasted, err := t.Terminal.Holds(ctx, words); err != nil {
		return "", err
	} else if unpasted {
		if held, err := t.Obstacle(ctx); held != "" {
			return held, err
		}
		if err := t.Terminal.Paste(ctx, words); err != nil {
			return "", err
		}
		t.await(ctx, pasteTimeout, func(s view) bool {
			if s.hasBox && s.unsafe() == dialogOpen {
				t.swallowed = p.ID
			}
			return !s.hasBox || s.hasDraft() || t.swallowed == p.ID
		})
		async.Sleep(ctx, pasteDelay)
		// With nobody there to rub it out, the agent has dropped it. It gets one more try.
		if s, err := t.view(ctx); err == nil && s.hasBox && !s.hasDraft() && s.AtPrompt() && s.pane.Viewers == 0 && t.repasted != p.ID {
			t.swallowed, t.repasted = p.ID, p.ID
		}
	}
	if held, err := t.enter(ctx, p, enter); held != "" || err != nil {
		return held, err
	}
	if !t.Alive() {
		return Ended, nil
	}
	t.Launch.Ledger.Record(func(f *fleet.Fleet) { f.Dequeue(t.Launch.SessionID, p.ID) })
	return "", nil
}

// enter submits a prompt that has been pasted, and returns no obstacle once that is confirmed.
func (t *Typist) enter(ctx context.Context, p fleet.Prompt, enter tmux.Buffer) (Obstacle, error) {
	unpressed, err := t.Terminal.Holds(ctx, enter)
	if err != nil {
		return "", err
	}
	s, err := t.view(ctx)
	switch {
	case err != nil:
		return "", err
	case !t.Launch.Now().IsQueued(t.Launch.SessionID, p.ID):
		return "", nil
	case !unpressed && (!s.hasBox || !s.shows(p.Text)):
		return "", nil
	case s.unsafe() != "":
		return s.unsafe(), nil
	case s.hasBox && !s.hasDraft() && t.swallowed == p.ID:
		t.swallowed = ""
		words, _ := buffersOf(p.ID)
		return NotTakenYet, t.Terminal.Load(ctx, words, t.pasteOf(p))
	case s.hasBox && !s.hasDraft():
		// The person has submitted it, or rubbed it out.
		t.Terminal.Discard(ctx, enter)
		return "", nil
	case s.hasBox && !s.shows(p.Text):
		return halfTyped, nil
	case !unpressed:
		if err := t.Terminal.LoadEnter(ctx, enter); err != nil {
			return "", err
		}
	}
	if m := t.Launch.Record(func(f *fleet.Fleet) { f.ExpectTurn(t.Launch.SessionID, p.Text, time.Now()) }); !m.IsQueued(t.Launch.SessionID, p.ID) {
		t.Terminal.Discard(ctx, enter)
		return "", nil
	}
	// Committing took time, in which a dialog may have opened.
	s, err = t.view(ctx)
	if err != nil || s.unsafe() != "" {
		return NotTakenYet, err
	}
	if err := t.Terminal.Type(ctx, enter); err != nil {
		return "", err
	}
	if s.hasBox && !t.await(ctx, enterTimeout, func(s view) bool { return !s.shows(p.Text) }) {
		return NotTakenYet, nil
	}
	return "", nil
}

// CloseQueue deals with a prompt that was being typed when the program ended. One whose Enter went in
// is done, as it may be the very command that ended it. Any other is kept for a restart.
func (t *Typist) CloseQueue(ctx context.Context) {
	queued := t.Launch.Now().Queued(t.Launch.SessionID)
	if len(queued) == 0 || queued[0].Begun != t.Launch.ID {
		return
	}
	// The buffers went with the terminal, and tell nothing.
	if _, _, err := t.Terminal.Capture(ctx, 0); err != nil {
		return
	}
	words, enter := buffersOf(queued[0].ID)
	if unpressed, err := t.Terminal.Holds(ctx, enter); err == nil && !unpressed {
		t.Launch.Ledger.Record(func(f *fleet.Fleet) { f.Dequeue(t.Launch.SessionID, queued[0].ID) })
	}
	t.Terminal.Discard(ctx, words, enter)
}

// Abandon drops what is left of a prompt that has been taken back.
func (t *Typist) Abandon(ctx context.Context, p fleet.Prompt) {
	words, enter := buffersOf(p.ID)
	t.Terminal.Discard(ctx, words, enter)
}
