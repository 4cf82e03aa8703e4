package typing

import (
	"context"
	"errors"
	"time"

	"director/fleet"
	"director/internal/system/async"
)

const (
	// pasteTimeout is how long an agent is given to show a paste, and more for each byte of it.
	pasteTimeout        = 10 * time.Second
	pasteTimeoutPerByte = 250 * time.Microsecond
	maxPastes           = 2
	// The first Enter can go to a completion, or to a warning about the text.
	maxEnters = 3
)

func (t *Typist) loadWords(ctx context.Context, p fleet.Prompt) error {
	return t.Terminal.Load(ctx, buffersOf(p).words, t.Profile().AsPrompt(p.Text))
}

// paste takes one step with a prompt that goes in as a paste and an Enter.
func (t *Typist) paste(ctx context.Context, p fleet.Prompt) (Obstacle, error) {
	unpasted, err1 := t.Terminal.Holds(ctx, buffersOf(p).words)
	unpressed, err2 := t.Terminal.Holds(ctx, buffersOf(p).enter)
	if err := errors.Join(err1, err2); err != nil {
		return "", err
	}
	if unpasted {
		return t.pasteWords(ctx, p)
	}
	s, err := t.viewAsLeft(ctx)
	if err != nil {
		return "", err
	}
	if t.attempt.shown.IsZero() && s.shows(p.Text) {
		t.attempt.shown = time.Now()
	}
	t.attempt.watched = t.attempt.watched || s.Viewers > 0
	switch {
	case !unpressed && t.tookDraft(ctx, s):
		t.finish(ctx, p)
	case s.unsafe() != "":
		return s.unsafe(), nil
	case s.Device.Unread():
		return notReading, nil
	case s.hasBox && s.reading.Draft == "":
		return t.pasteIsGone(ctx, p)
	case s.hasBox && !s.shows(p.Text):
		return textChanged, nil
	case t.attempt.enters >= maxEnters:
		return enterIgnored, nil
	default:
		return t.pressEnter(ctx, p, unpressed)
	}
	return "", nil
}

func (t *Typist) pasteWords(ctx context.Context, p fleet.Prompt) (Obstacle, error) {
	if _, held, err := t.ready(ctx, false); held != "" || err != nil || !t.isQueued(p) {
		return held, err
	}
	if err := t.Terminal.Paste(ctx, buffersOf(p).words); err != nil {
		return "", err
	}
	t.attempt.pastes++
	t.await(ctx, pasteTimeout+time.Duration(len(p.Text))*pasteTimeoutPerByte, func(s view) bool {
		return !s.hasBox && !s.Device.Unread() || s.reading.Draft != "" || s.reading.State == fleet.Blocked || s.State == fleet.Blocked || s.Dead
	})
	async.Sleep(ctx, pasteDelay)
	return "", nil
}

// pasteIsGone is for an empty box into which no Enter has been sent. A person may have pressed that.
func (t *Typist) pasteIsGone(ctx context.Context, p fleet.Prompt) (Obstacle, error) {
	switch byPerson := !t.attempt.shown.IsZero() && t.attempt.watched; {
	case byPerson && t.await(ctx, keyTimeout, func(s view) bool { return s.Since.After(t.attempt.shown) }):
		t.finish(ctx, p)
	case byPerson:
		t.drop(ctx, p, "somebody erased it from the input box")
	case t.attempt.pastes >= maxPastes:
		return pasteDropped, nil
	default:
		return "", t.loadWords(ctx, p)
	}
	return "", nil
}

// tookDraft reports whether an Enter has had its effect.
func (t *Typist) tookDraft(ctx context.Context, s view) bool {
	// A box that is not on screen may only be half drawn.
	if s.unsafe() == noInputBox && s.State != fleet.Working {
		t.await(ctx, repaintTimeout, func(now view) bool {
			s = now
			return s.unsafe() != noInputBox || s.State == fleet.Working
		})
	}
	return s.reading.Draft == "" || s.State == fleet.Working || s.Dead
}

func (t *Typist) pressEnter(ctx context.Context, p fleet.Prompt, loaded bool) (Obstacle, error) {
	enter := buffersOf(p).enter
	if !t.expectTurn(p) {
		return "", nil
	}
	// Committing took time, in which a dialog may have opened.
	s, err := t.view(ctx)
	if err != nil || s.unsafe() != "" || !loaded && t.tookDraft(ctx, s) {
		return "", err
	}
	if !loaded {
		if err := t.Terminal.LoadEnter(ctx, enter); err != nil {
			return "", err
		}
	}
	if err := t.Terminal.Type(ctx, enter); err != nil {
		return "", err
	}
	t.attempt.enters++
	if !loaded {
		// It may be busy with the Enter before, and would then give this one to its next dialog.
		t.takeBackUnread(ctx, s, pasteDelay)
	}
	if t.await(ctx, keyTimeout, func(now view) bool { return t.tookDraft(ctx, now) }) {
		t.finish(ctx, p)
	}
	return "", nil
}
