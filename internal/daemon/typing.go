package daemon

import (
	"context"
	"regexp"
	"time"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
)

const (
	// pasteSettles is how long a program is given to take a paste in, and to open a dialog over it.
	pasteSettles = 250 * time.Millisecond
	// pastePatience is how long an agent is given to show a paste. A long one takes Gemini CLI many seconds.
	pastePatience = time.Minute
	// enterPatience is how long an agent is given to empty its box before Enter is pressed again.
	enterPatience = 1500 * time.Millisecond
)

// openEnding would make Enter mean something else to an agent: a new line, or a name to complete.
var openEnding = regexp.MustCompile(`(\\|(^|\s)[@$]\S*)$`)

func (t *tracker) pasteOf(p fleet.Prompt) string {
	if t.profile().IsAgent() && openEnding.MatchString(p.Text) {
		return p.Text + " "
	}
	return p.Text
}

func buffersOf(p fleet.PromptID) (words, enter tmux.Buffer) {
	return tmux.Buffer(p), tmux.Buffer(p + "-enter")
}

// submit takes a prompt as far as it safely can. It may be cut off anywhere, and called again by
// another daemon: what is left of the two buffers says how far it got.
func (t *tracker) submit(ctx context.Context, p fleet.Prompt) (obstacle, error) {
	server := t.daemon.tmux
	words, enter := buffersOf(p.ID)
	if p.Begun != t.launch {
		if held, err := t.obstacle(ctx); held != "" {
			return held, err
		}
		if err := server.Load(ctx, words, t.pasteOf(p)); err != nil {
			return "", err
		}
		if err := server.LoadEnter(ctx, enter); err != nil {
			return "", err
		}
		if _, err := t.daemon.ledger.Change(func(f *fleet.Fleet) error {
			t.current(func(f *fleet.Fleet) { f.BeginPrompt(t.session, p.ID) })(f)
			return nil
		}); err != nil {
			return "", err
		}
	}
	if unpasted, err := server.Holds(ctx, words); err != nil {
		return "", err
	} else if unpasted {
		if held, err := t.obstacle(ctx); held != "" {
			return held, err
		}
		if err := server.Paste(ctx, t.launch, words); err != nil {
			return "", err
		}
		t.awaitSight(ctx, pastePatience, func(s sight) bool {
			if s.hasBox && s.unsafe() == dialogOpen {
				t.swallowed = p.ID
			}
			return !s.hasBox || s.hasDraft() || t.swallowed == p.ID
		})
		async.Sleep(ctx, pasteSettles)
		// With nobody there to rub it out, the agent has dropped it. It gets one more try.
		if s, err := t.sight(ctx); err == nil && s.hasBox && !s.hasDraft() && s.AtPrompt() && s.pane.Viewers == 0 && t.repasted != p.ID {
			t.swallowed, t.repasted = p.ID, p.ID
		}
	}
	if held, err := t.enter(ctx, p, enter); held != "" || err != nil {
		return held, err
	}
	if !t.process.Alive() {
		return hasEnded, nil
	}
	t.daemon.ledger.Record(func(f *fleet.Fleet) { f.Dequeue(t.session, p.ID) })
	return "", nil
}

// enter submits a prompt that has been pasted, and returns no obstacle once that is confirmed.
func (t *tracker) enter(ctx context.Context, p fleet.Prompt, enter tmux.Buffer) (obstacle, error) {
	server := t.daemon.tmux
	unpressed, err := server.Holds(ctx, enter)
	if err != nil {
		return "", err
	}
	s, err := t.sight(ctx)
	switch {
	case err != nil:
		return "", err
	case !t.daemon.ledger.Now().IsQueued(t.session, p.ID):
		return "", nil
	case !unpressed && (!s.hasBox || !s.shows(p.Text)):
		return "", nil
	case s.unsafe() != "":
		return s.unsafe(), nil
	case s.hasBox && !s.hasDraft() && t.swallowed == p.ID:
		t.swallowed = ""
		words, _ := buffersOf(p.ID)
		return inHand, server.Load(ctx, words, t.pasteOf(p))
	case s.hasBox && !s.hasDraft():
		// The person has submitted it, or rubbed it out.
		server.Discard(ctx, enter)
		return "", nil
	case s.hasBox && !s.shows(p.Text):
		return halfTyped, nil
	case !unpressed:
		if err := server.LoadEnter(ctx, enter); err != nil {
			return "", err
		}
	}
	if m := t.daemon.ledger.Record(t.current(func(f *fleet.Fleet) { f.ExpectTurn(t.session, p.Text, time.Now()) })); !m.IsQueued(t.session, p.ID) {
		server.Discard(ctx, enter)
		return "", nil
	}
	// Committing took time, in which a dialog may have opened.
	if s, err = t.sight(ctx); err != nil || s.unsafe() != "" {
		return inHand, err
	}
	if err := server.Type(ctx, t.launch, enter); err != nil {
		return "", err
	}
	if s.hasBox && !t.awaitSight(ctx, enterPatience, func(s sight) bool { return !s.shows(p.Text) }) {
		return inHand, nil
	}
	return "", nil
}

// closeQueue deals with a prompt that was being typed when the program ended. One whose Enter went in
// is done, as it may be the very command that ended it. Any other is kept for a restart.
func (t *tracker) closeQueue() {
	queued := t.daemon.ledger.Now().Queued(t.session)
	if len(queued) == 0 || queued[0].Begun != t.launch {
		return
	}
	// The buffers went with the terminal, and tell nothing.
	if _, err := t.daemon.tmux.Pane(t.life, t.launch); err != nil {
		return
	}
	words, enter := buffersOf(queued[0].ID)
	if unpressed, err := t.daemon.tmux.Holds(t.life, enter); err == nil && !unpressed {
		t.daemon.ledger.Record(func(f *fleet.Fleet) { f.Dequeue(t.session, queued[0].ID) })
	}
	t.daemon.tmux.Discard(t.life, words, enter)
}
