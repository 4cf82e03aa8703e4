package daemon

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"director/fleet"
	"director/internal/agent/screen"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/system/async"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

const (
	dialogPatience = 5 * time.Second
	// dialogSettles is how old a dialog must be to be answered. Claude Code drops the keys that come sooner.
	dialogSettles = time.Second
)

func (d *daemon) findLive(c call, ref string) (*fleet.Session, *tracker, error) {
	_, s, err := d.find(c, ref)
	if err != nil {
		return nil, nil, err
	}
	if t := d.trackerOf(s); t != nil && s.Live() {
		return s, t, nil
	}
	return nil, nil, fmt.Errorf("session %s has ended: restart it first", s)
}

func (d *daemon) answerDialog(c call, req api.AnswerRequest) (api.Session, error) {
	_, t, err := d.findLive(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	// Of two answers to one dialog, the second must not land in the next.
	if !t.answering.TryLock() {
		return api.Session{}, fmt.Errorf("session %s is being answered by somebody else: look at it again", req.Session)
	}
	defer t.answering.Unlock()
	s, err := t.openDialog(c)
	if err != nil {
		return api.Session{}, err
	}
	dialog := s.dialog()
	if req.Dialog != "" && req.Dialog != dialog.ID {
		return api.Session{}, fmt.Errorf("session %s now asks something else, so nothing was answered: look at it again", s.Session)
	}
	if err := d.ledger.Now().CheckAnswer(c.caller, s.ID, dialog.Kind); err != nil {
		return api.Session{}, err
	}
	s.settle(c)
	sent := time.Now()
	if err := t.choose(c, s, req.Choice); err != nil {
		return api.Session{}, err
	}
	closed := t.awaitSight(c, dialogPatience, func(now sight) bool {
		return now.State != fleet.Blocked && s.State == fleet.Blocked || now.reading.State == fleet.Blocked && !now.reading.SameDialog(s.reading) || now.Since.After(sent)
	})
	if !closed && s.hasBox && t.stillOpen(c, s) == nil {
		return api.Session{}, fmt.Errorf("session %s was sent the answer, but its dialog is still open: look at it again", s.Session)
	}
	t.catchUp()
	return d.ledger.Now().SessionView(s.ID), nil
}

// settle waits until a menu is old enough to take keys.
func (s sight) settle(ctx context.Context) {
	switch {
	case len(s.reading.Options) == 0:
	case s.State == fleet.Blocked:
		async.Sleep(ctx, time.Until(s.Since.Add(dialogSettles)))
	default:
		async.Sleep(ctx, dialogSettles)
	}
}

func (t *tracker) choose(ctx context.Context, s sight, choice string) error {
	if !s.hasBox && len(s.reading.Options) == 0 {
		return t.typeAnswer(ctx, s, choice)
	}
	option, typed, err := s.reading.Pick(choice)
	if err != nil {
		return err
	}
	if len(option.Keys) == 0 {
		return fmt.Errorf("the screen of session %s does not show how to choose that: attach to it", s.Session)
	}
	moves, last := option.Keys[:len(option.Keys)-1], option.Keys[len(option.Keys)-1]
	for _, move := range moves {
		if err := t.pressInDialog(ctx, s, move); err != nil {
			return err
		}
	}
	arrived := func(now sight) bool {
		return slices.ContainsFunc(now.reading.Options, func(o screen.Option) bool { return o.Selected && o.Number == option.Number })
	}
	if len(option.Keys) > 1 && !t.awaitSight(ctx, dialogPatience, arrived) {
		return fmt.Errorf("the selection in session %s did not move to %q, so nothing was answered: look at it again", s.Session, option.Label)
	}
	if err := t.pressInDialog(ctx, s, last); err != nil || !typed {
		return err
	}
	async.Sleep(ctx, pasteSettles)
	return t.typeAnswer(ctx, s, choice)
}

// stillOpen checks that the dialog on the screen is the one that was asked. It allows for a repaint.
func (t *tracker) stillOpen(ctx context.Context, asked sight) error {
	if t.awaitSight(ctx, time.Second, func(now sight) bool { return now.reading.SameDialog(asked.reading) }) {
		return nil
	}
	return fmt.Errorf("the dialog of session %s closed meanwhile, so it was not answered: look at it again", asked.Session)
}

func (t *tracker) pressInDialog(ctx context.Context, asked sight, key string) error {
	if err := t.stillOpen(ctx, asked); err != nil {
		return err
	}
	return t.daemon.tmux.Press(ctx, t.launch, key)
}

func (t *tracker) typeAnswer(ctx context.Context, asked sight, answer string) error {
	server, buffer := t.daemon.tmux, ledger.NewID[tmux.Buffer]()
	defer server.Discard(ctx, buffer)
	stillAsked := func() error {
		now, err := t.sight(ctx)
		if err == nil && (now.State != asked.State || now.BlockedOn != asked.BlockedOn || !now.hasBox && now.Detail != asked.Detail) {
			err = fmt.Errorf("the dialog of session %s closed meanwhile, so the answer was not submitted: look at it again", asked.Session)
		}
		return err
	}
	if answer = text.Line(answer); answer != "" {
		if err := cmp.Or(server.Load(ctx, buffer, answer), stillAsked()); err != nil {
			return err
		}
		if err := server.Paste(ctx, t.launch, buffer); err != nil {
			return err
		}
		async.Sleep(ctx, pasteSettles)
	}
	if err := stillAsked(); err != nil && asked.hasBox {
		return err
	} else if err != nil {
		return nil // The program took the key without waiting for Enter.
	}
	return server.Press(ctx, t.launch, "Enter")
}
