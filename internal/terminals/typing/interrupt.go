package typing

import (
	"context"
	"fmt"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/system/async"
)

const (
	// With vim's keys, the first Esc only leaves insert mode.
	maxInterrupts = 3
	// interruptTimeout outlasts the silence by which a plain program is known to have stopped.
	interruptTimeout = 8 * time.Second
)

// Interrupt ends the session's turn, and fails if that is seen to go on.
func (t *Typist) Interrupt(ctx context.Context) error {
	profile := t.Profile()
	if profile.IsAgent() {
		t.await(ctx, dialogTimeout, func(s view) bool { return s.TurnDue.IsZero() })
	}
	before, err := t.view(ctx)
	// At an agent's prompt the same keys would erase a draft, open a menu or quit.
	if err != nil || profile.IsAgent() && before.AtPrompt() {
		return err
	}
	keys := profile.Screen.Interrupt
	if len(keys) == 0 {
		keys = []string{"C-c"}
	}
	over := t.watchTurn(before)
	for presses := 1; ; presses++ {
		if err := t.pressEach(ctx, before, keys); err != nil {
			return err
		}
		// A second ctrl+c would end many a program.
		mayRepeat := keys[0] == "Escape" && presses < maxInterrupts
		if !mayRepeat || t.await(ctx, keyTimeout, over) || t.hasStopped(ctx, before) {
			break
		}
	}
	if !t.await(ctx, interruptTimeout, over) && t.Process.Alive() {
		return fmt.Errorf("session %s was sent the interrupt, and its turn goes on: stop it, or open it with `director session attach %d`", before.Session, before.Number)
	}
	// An agent that had not begun to answer puts the prompt back in its box, where it would hold up
	// the next. With a person at the terminal, what is there may be theirs.
	if now, err := t.view(ctx); err == nil && before.reading.Input && before.reading.Draft == "" && now.unsafe() == "" && now.Viewers == 0 && now.AtPrompt() && !t.hasBegun() {
		t.clearBox(ctx, now)
	}
	return nil
}

func (t *Typist) hasBegun() bool {
	queued := t.Launch.Now().Queued(t.Launch.SessionID)
	return len(queued) > 0 && queued[0].Begun == t.Launch.ID
}

// watchTurn returns a test for the end of the turn that was seen, though the next may have begun.
func (t *Typist) watchTurn(before view) func(view) bool {
	return func(now view) bool {
		switch {
		case now.Dead || !now.Live():
			return true
		case now.profile.Kind == agent.ShellKind && !now.saysItsState():
			return t.Process.InForeground() || now.cursorLine().endsInSign()
		case now.State == fleet.Working:
			return before.State == fleet.Working && now.Since.After(before.Since)
		}
		return now.State != fleet.Blocked
	}
}

// hasStopped goes by the screen, which is ahead of the state. One more Esc could then open a menu.
func (t *Typist) hasStopped(ctx context.Context, before view) bool {
	now, err := t.view(ctx)
	return err == nil && before.reading.State == fleet.Working && now.reading.State == fleet.Waiting
}

func (t *Typist) pressEach(ctx context.Context, before view, keys []string) error {
	for i, key := range keys {
		if i > 0 {
			if async.Sleep(ctx, pasteDelay); t.hasStopped(ctx, before) {
				return nil
			}
		}
		if err := t.Terminal.Press(ctx, key); err != nil {
			return err
		}
	}
	return nil
}
