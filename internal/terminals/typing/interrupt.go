package typing

import (
	"context"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/system/async"
)

// Interrupt ends the turn of the session, which is as the caller last saw it.
func (t *Typist) Interrupt(ctx context.Context, s *fleet.Session) error {
	profile := t.Profile()
	keys := profile.Screen.Interrupt
	if len(keys) == 0 {
		keys = []string{"C-c"}
	}
	// At an agent's prompt the same keys would rub out a draft, open a menu or quit.
	if profile.IsAgent() && s.AtPrompt() {
		return nil
	}
	before, err := t.view(ctx)
	if err != nil {
		return err
	}
	for i, key := range keys {
		if i > 0 {
			async.Sleep(ctx, pasteDelay)
		}
		if err := t.Terminal.Press(ctx, key); err != nil {
			return err
		}
	}
	if profile.Kind != agent.ShellKind {
		timeout := time.Second
		if before.hasBox {
			timeout = dialogTimeout
		}
		t.await(ctx, timeout, func(now view) bool { return now.State != s.State })
	}
	if key := profile.Screen.Input.Clear; key != "" && before.reading.Input && !before.hasDraft() {
		// An agent that had not begun to answer puts the prompt back in its box, where it would hold up
		// the next. With a person at the terminal, what is there may be theirs.
		if now, err := t.view(ctx); err == nil && now.unsafe() == "" && now.hasDraft() && now.pane.Viewers == 0 {
			_ = t.Terminal.Press(ctx, key)
			t.await(ctx, time.Second, func(now view) bool { return !now.hasDraft() })
		}
	}
	return nil
}
