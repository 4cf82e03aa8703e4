package typing

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/system/ttyin"
	"director/internal/terminals/tmux"
)

// buffers hold in tmux what is left to do for a prompt, so that another daemon can take it up.
// A prompt that is pasted has words and enter, and one that is typed has progress.
type buffers struct{ words, enter, progress tmux.Buffer }

func buffersOf(p fleet.Prompt) buffers {
	return buffers{tmux.Buffer(p.ID), tmux.Buffer(p.ID + "-enter"), tmux.Buffer(p.ID + "-typed")}
}

// Submit takes the session's first prompt as far as it safely can. With no obstacle, it has either left
// the queue or should be tried again at once. It may be cut off anywhere.
func (t *Typist) Submit(ctx context.Context, p fleet.Prompt) (Obstacle, error) {
	t.prompting.Lock()
	defer t.prompting.Unlock()
	if !t.isQueued(p) {
		return "", nil
	}
	if t.attempt.prompt != p.ID {
		t.attempt = attempt{prompt: p.ID}
	}
	if p.Guest != "" && p.Guest != t.Profile().Name {
		return guestGone, nil
	}
	if p.Begun != t.Launch.ID {
		return t.begin(ctx, p)
	}
	typed, byLines, err := t.progress(ctx, p)
	switch {
	case err != nil:
		return "", err
	case byLines:
		return t.typeLines(ctx, p, typed)
	}
	return t.paste(ctx, p)
}

func (t *Typist) begin(ctx context.Context, p fleet.Prompt) (Obstacle, error) {
	s, held, err := t.ready(ctx, false)
	if held != "" || err != nil {
		return held, err
	}
	if t.canPaste(s, p.Text) {
		err = errors.Join(t.loadWords(ctx, p), t.Terminal.LoadEnter(ctx, buffersOf(p).enter))
	} else {
		err = t.setProgress(ctx, p, 0)
	}
	if err == nil {
		_, err = t.Launch.Change(func(f *fleet.Fleet) error {
			// The news of an update may have been added to the text that was loaded.
			if queued := f.Queued(t.Launch.SessionID); len(queued) > 0 && queued[0].Text == p.Text {
				f.BeginPrompt(t.Launch.SessionID, p.ID)
			}
			return nil
		})
	}
	if !t.isQueued(p) {
		t.discard(ctx, p)
	}
	return "", err
}

// canPaste is false where each line of a paste would be submitted by itself, or a long one be cut.
func (t *Typist) canPaste(s view, prompt string) bool {
	tooLong := func(line string) bool { return len(line) > ttyin.MaxLine-len("\x1b[200~\x1b[201~") }
	if s.Device.Mode().ByLines && slices.ContainsFunc(strings.Split(prompt, "\n"), tooLong) {
		return false
	}
	return t.TakesPastes() || s.hasBox && !strings.Contains(prompt, "\n")
}

func (t *Typist) isQueued(p fleet.Prompt) bool {
	return t.Launch.Now().IsQueued(t.Launch.SessionID, p.ID)
}

// expectTurn comes before a prompt's last Enter, and reports whether the prompt is still wanted.
func (t *Typist) expectTurn(p fleet.Prompt) bool {
	return t.Launch.Record(func(f *fleet.Fleet) {
		if f.IsQueued(t.Launch.SessionID, p.ID) {
			f.ExpectTurn(t.Launch.SessionID, p.Text, time.Now())
		}
	}).IsQueued(t.Launch.SessionID, p.ID)
}

func (t *Typist) finish(ctx context.Context, p fleet.Prompt) {
	t.attempt.submitted, t.lastLine = true, p.Text[strings.LastIndexByte(p.Text, '\n')+1:]
	t.Submitted(p.ID)
	t.Launch.Ledger.Record(func(f *fleet.Fleet) { f.Dequeue(t.Launch.SessionID, p.ID) })
	t.discard(ctx, p)
}

func (t *Typist) discard(ctx context.Context, p fleet.Prompt) {
	b := buffersOf(p)
	t.Terminal.Discard(ctx, b.words, b.enter, b.progress)
}

// CloseQueue deals with a prompt that was being typed when the program ended. One of which a line went
// in is done, as it may be the very command that ended it. Any other is kept for a restart.
func (t *Typist) CloseQueue(ctx context.Context) {
	t.prompting.Lock()
	defer t.prompting.Unlock()
	queued := t.Launch.Now().Queued(t.Launch.SessionID)
	if len(queued) == 0 || queued[0].Begun != t.Launch.ID {
		return
	}
	p := queued[0]
	typed, byLines, err := t.progress(ctx, p)
	entered := strings.Contains((p.Text + "\n")[:typed], "\n")
	if err == nil && !byLines {
		var unpressed bool
		unpressed, err = t.Terminal.Holds(ctx, buffersOf(p).enter)
		entered = !unpressed && p.Held == ""
	}
	switch {
	case err != nil: // The buffers went with the terminal, and tell nothing.
	case entered && byLines && typed <= len(p.Text):
		t.drop(ctx, p, "the session ended before its last lines")
	case entered:
		t.finish(ctx, p)
	default:
		t.discard(ctx, p)
	}
}

// drop gives up on a prompt that can never be submitted whole and once.
func (t *Typist) drop(ctx context.Context, p fleet.Prompt, reason string) {
	t.Launch.Ledger.Record(func(f *fleet.Fleet) { f.DropPrompts(t.Launch.SessionID, "", []fleet.Prompt{p}, reason, time.Now()) })
	t.discard(ctx, p)
}

// Abandon removes from the terminal what has been pasted of a prompt that is taken back. It reports
// false if that came too late.
func (t *Typist) Abandon(ctx context.Context, p fleet.Prompt) bool {
	t.prompting.Lock()
	defer t.prompting.Unlock()
	defer t.discard(ctx, p)
	if t.attempt.prompt == p.ID && t.attempt.submitted {
		return false
	}
	unpasted, _ := t.Terminal.Holds(ctx, buffersOf(p).words)
	s, err := t.view(ctx)
	if err != nil || unpasted || p.Begun != t.Launch.ID || s.unsafe() != "" {
		return true
	}
	if !s.hasBox && t.attempt.pastes > 0 && s.Viewers == 0 {
		_ = t.Terminal.Press(ctx, "C-u")
	}
	// With nobody there, whatever the box has was made of the paste.
	if s.shows(p.Text) || s.Viewers == 0 && Obstacle(p.Held) == textChanged && !t.attempt.watched {
		t.clearBox(ctx, s)
	}
	return true
}

// clearBox empties an input box that has text. In an empty one or during a turn, the same key would do more.
func (t *Typist) clearBox(ctx context.Context, s view) {
	if key := s.profile.Screen.Input.Clear; key != "" && s.reading.Draft != "" && s.State != fleet.Working && t.Terminal.Press(ctx, key) == nil {
		t.await(ctx, keyTimeout, func(now view) bool { return now.reading.Draft == "" })
	}
}
