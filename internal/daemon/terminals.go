package daemon

import (
	"fmt"

	"director/fleet"
	"director/internal/api"
	"director/internal/terminals/typing"
)

func (d *daemon) buffer(c call, req api.BufferRequest) (api.Screen, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Screen{}, err
	}
	lines, err := d.terminals.Screen(c, s, max(req.History, 0))
	return api.Screen{Lines: lines}, err
}

func (d *daemon) screens(c call, req api.SessionRef, send func(api.Screen) error) error {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return err
	}
	return d.terminals.FollowScreen(c, s, send)
}

func (d *daemon) findTerminal(c call, req api.SessionRef) (api.Terminal, error) {
	_, s, err := d.find(c, req.Session)
	switch {
	case err != nil:
		return api.Terminal{}, err
	case !s.Live():
		return api.Terminal{}, fmt.Errorf("session %s has ended: restart it, or read its last screen with `director session buffer %d`", s, s.Number)
	case s.ID == c.caller:
		return api.Terminal{}, fmt.Errorf("session %s cannot be shown inside itself: name another", s)
	}
	return d.terminals.PrepareViewer(c, s)
}

func (d *daemon) findTypist(c call, ref string) (*fleet.Session, *typing.Typist, error) {
	_, s, err := d.find(c, ref)
	if err != nil {
		return nil, nil, err
	}
	typist, err := d.terminals.Typist(s)
	return s, typist, err
}

func (d *daemon) prompt(c call, req api.PromptRequest) (api.Receipt, error) {
	return d.terminals.Prompt(c, d.sender(c), req)
}

func (d *daemon) listPrompts(c call, req api.SessionRef) ([]api.QueuedPrompt, error) {
	state, s, err := d.find(c, req.Session)
	if err != nil {
		return nil, err
	}
	return promptViews(state.Queued(s.ID)), nil
}

func promptViews(prompts []fleet.Prompt) []api.QueuedPrompt {
	views := make([]api.QueuedPrompt, len(prompts))
	for i, p := range prompts {
		views[i] = api.QueuedPrompt{ID: p.ID, Text: p.Text, From: p.From}
	}
	return views
}

func (d *daemon) editPrompt(c call, req api.PromptChange) ([]api.QueuedPrompt, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return nil, err
	}
	state, err := d.terminals.EditPrompt(c.caller, s, req.Prompt, req.Text)
	if err != nil {
		return nil, err
	}
	return promptViews(state.Queued(s.ID)), nil
}

func (d *daemon) unqueue(c call, req api.SessionRef) (api.TakenBack, error) {
	return d.takeBack(c, api.PromptRef{Session: req.Session})
}

func (d *daemon) takeBack(c call, req api.PromptRef) (api.TakenBack, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.TakenBack{}, err
	}
	prompts, err := d.terminals.TakeBack(c, c.caller, s, req.Prompt)
	taken := api.TakenBack{Session: d.ledger.Now().SessionView(s.ID), Cancelled: []string{}}
	for _, p := range prompts {
		taken.Cancelled = append(taken.Cancelled, p.Text)
	}
	return taken, err
}

func (d *daemon) showDialog(c call, req api.SessionRef) (api.Dialog, error) {
	_, typist, err := d.findTypist(c, req.Session)
	if err != nil {
		return api.Dialog{}, err
	}
	return typist.Dialog(c)
}

func (d *daemon) answerDialog(c call, req api.AnswerRequest) (api.Session, error) {
	s, typist, err := d.findTypist(c, req.Session)
	if err == nil {
		err = typist.Answer(c, c.caller, req)
	}
	if err != nil {
		return api.Session{}, err
	}
	if s.BlockedOn == fleet.Question {
		d.ledger.LaunchOf(s).Record(func(f *fleet.Fleet) { f.Reply(s.ID, c.caller) })
	}
	return d.ledger.Now().SessionView(s.ID), nil
}

func (d *daemon) interrupt(c call, req api.SessionRef) (api.Session, error) {
	s, typist, err := d.findTypist(c, req.Session)
	if err == nil {
		err = typist.Interrupt(c)
	}
	if err != nil {
		return api.Session{}, err
	}
	return d.ledger.Now().SessionView(s.ID), nil
}
