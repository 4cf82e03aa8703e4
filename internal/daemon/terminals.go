package daemon

import (
	"fmt"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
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
	id, behindOthers := ledger.NewID[fleet.PromptID](), false
	s, err := d.edit(c, req.Session, func(f *fleet.Fleet, session fleet.SessionID) error {
		behindOthers = len(f.Queued(session)) > 0
		if err := fleet.CheckPrompt(req.Text); err != nil {
			return err
		}
		return f.Enqueue(session, id, typing.Typeable(req.Text))
	})
	switch {
	case err != nil:
		return api.Receipt{}, err
	case behindOthers:
		return api.Receipt{Session: s.ID, Queued: true, Reason: string(typing.BehindOthers)}, nil
	default:
		return d.terminals.AwaitReceipt(c, s.ID, id), nil
	}
}

func (d *daemon) unqueue(c call, req api.SessionRef) (api.Session, error) {
	var dropped []fleet.Prompt
	s, err := d.edit(c, req.Session, func(f *fleet.Fleet, id fleet.SessionID) error {
		dropped = f.Queued(id)
		f.CancelPrompts(id)
		return nil
	})
	if err == nil && len(dropped) > 0 && dropped[0].Begun != "" {
		if _, typist, ended := d.findTypist(c, string(s.ID)); ended == nil {
			typist.Abandon(c, dropped[0])
		}
	}
	return s, err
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
	return d.ledger.Now().SessionView(s.ID), nil
}

func (d *daemon) interrupt(c call, req api.SessionRef) (api.Session, error) {
	s, typist, err := d.findTypist(c, req.Session)
	if err == nil {
		err = typist.Interrupt(c, s)
	}
	if err != nil {
		return api.Session{}, err
	}
	return d.ledger.Now().SessionView(s.ID), nil
}
