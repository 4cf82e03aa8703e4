package typing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent/screen"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/system/async"
	"director/internal/system/ttyin"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

const (
	dialogTimeout = 5 * time.Second
	// dialogDelay is how old a dialog must be to be answered. An agent may drop the keys that come sooner.
	dialogDelay = time.Second
)

// Answer answers the open dialog for the caller, which is empty for the person.
func (t *Typist) Answer(ctx context.Context, caller fleet.SessionID, req api.AnswerRequest) error {
	// Of two answers to one dialog, the second must not land in the next.
	if !t.answering.TryLock() {
		return fmt.Errorf("session %s is being answered by somebody else: look at it again", req.Session)
	}
	defer t.answering.Unlock()
	s, err := t.openDialog(ctx)
	if err != nil {
		return err
	}
	dialog := s.dialog()
	if req.Dialog != "" && req.Dialog != dialog.ID {
		return fmt.Errorf("session %s now asks something else, so nothing was answered: look at it again", s.Session)
	}
	if err := t.Launch.Now().CheckAnswer(caller, s.ID, dialog.Kind); err != nil {
		return err
	}
	s.settle(ctx)
	sent := time.Now()
	if err := t.choose(ctx, s, req.Choice, req.OwnWords); err != nil {
		return err
	}
	if t.takeBackUnread(ctx, s, dialogTimeout) > 0 && t.stillAsks(ctx, s) {
		return fmt.Errorf("session %s is not reading its terminal, so the answer was taken back", s.Session)
	}
	if s.State != fleet.Blocked && s.reading.State != fleet.Blocked {
		return nil
	}
	closed := t.await(ctx, dialogTimeout, func(now view) bool {
		movedOn := now.State != fleet.Blocked && s.State == fleet.Blocked || now.Since.After(sent)
		if now.reading.State != fleet.Blocked {
			return movedOn
		}
		return (movedOn || !s.sameDialog(now)) && t.lasts(ctx, repaintTimeout, now.sameDialog)
	})
	if !closed && t.stillOpen(ctx, s) == nil {
		return fmt.Errorf("session %s was sent the answer, but its dialog is still open: look at it again", s.Session)
	}
	t.CatchUp()
	return nil
}

// settle waits until a menu is old enough to take keys.
func (s view) settle(ctx context.Context) {
	switch {
	case len(s.reading.Options) == 0:
	case s.State == fleet.Blocked:
		async.Sleep(ctx, time.Until(s.Since.Add(dialogDelay)))
	default:
		async.Sleep(ctx, dialogDelay)
	}
}

func (t *Typist) choose(ctx context.Context, s view, choice string, ownWords bool) error {
	if !s.hasBox && len(s.reading.Options) == 0 {
		return t.typeAnswer(ctx, s, choice)
	}
	option, typed, err := s.reading.Pick(choice)
	if i := slices.IndexFunc(s.reading.Options, func(o screen.Option) bool { return o.FreeText }); ownWords && i >= 0 {
		option, typed, err = s.reading.Options[i], true, nil
	}
	if err != nil {
		return err
	}
	if len(option.Keys) == 0 {
		return fmt.Errorf("the screen of session %s does not show how to choose that: answer it there, with `director session attach %d`", s.Session, s.Number)
	}
	moves, last := option.Keys[:len(option.Keys)-1], option.Keys[len(option.Keys)-1]
	for _, move := range moves {
		if err := t.pressInDialog(ctx, s, move); err != nil {
			return err
		}
	}
	arrived := func(now view) bool {
		return slices.ContainsFunc(now.reading.Options, func(o screen.Option) bool { return o.Selected && o.Number == option.Number })
	}
	if len(option.Keys) > 1 && !t.await(ctx, dialogTimeout, arrived) {
		return fmt.Errorf("the selection in session %s did not move to %q, so nothing was answered: look at it again", s.Session, option.Label)
	}
	if err := t.pressInDialog(ctx, s, last); err != nil || !typed {
		return err
	}
	async.Sleep(ctx, pasteDelay)
	return t.typeAnswer(ctx, s, choice)
}

// stillOpen checks that the dialog on the screen is the one that was asked. It allows for a repaint.
func (t *Typist) stillOpen(ctx context.Context, asked view) error {
	if t.await(ctx, time.Second, asked.sameDialog) {
		return nil
	}
	return fmt.Errorf("the dialog of session %s closed meanwhile, so it was not answered: look at it again", asked.Session)
}

func (t *Typist) pressInDialog(ctx context.Context, asked view, key string) error {
	if err := t.stillOpen(ctx, asked); err != nil {
		return err
	}
	return t.Terminal.Press(ctx, key)
}

// stillAsks is stillOpen for a dialog that may have changed its looks to take an answer's words.
func (t *Typist) stillAsks(ctx context.Context, asked view) bool {
	now, err := t.view(ctx)
	if err == nil && asked.State != fleet.Blocked && !asked.hasBox {
		return now.CursorY == asked.CursorY && strings.HasPrefix(now.cursorLine().before, asked.cursorLine().before)
	}
	return err == nil && now.State == asked.State && now.BlockedOn == asked.BlockedOn && (now.hasBox || now.Detail == asked.Detail)
}

func (t *Typist) typeAnswer(ctx context.Context, asked view, answer string) error {
	answer = text.Line(answer)
	byLines := asked.Device.Mode().ByLines
	if byLines && len(answer) > ttyin.MaxLine {
		return fmt.Errorf("the terminal of session %s takes at most %d bytes in a line: give a shorter answer", asked.Session, ttyin.MaxLine)
	}
	closed := fmt.Errorf("the dialog of session %s closed meanwhile, so the answer was not submitted: look at it again", asked.Session)
	if !t.stillAsks(ctx, asked) {
		return closed
	}
	if answer != "" {
		buffer := ledger.NewID[tmux.Buffer]()
		defer t.Terminal.Discard(ctx, buffer)
		if err := cmp.Or(t.Terminal.Load(ctx, buffer, answer), t.Terminal.Paste(ctx, buffer)); err != nil {
			return err
		}
		if asked.hasBox && !t.await(ctx, dialogTimeout, func(now view) bool { return now.gained(answer, asked) }) {
			return fmt.Errorf("the dialog of session %s does not show the answer, so it was not submitted: answer it there, with `director session attach %d`", asked.Session, asked.Number)
		}
		async.Sleep(ctx, pasteDelay)
	}
	switch {
	case byLines && !asked.hasBox || t.stillAsks(ctx, asked):
		return t.Terminal.Press(ctx, "Enter")
	case asked.hasBox:
		return closed
	}
	return nil // The program took the key without waiting for Enter.
}
