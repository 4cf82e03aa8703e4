package library

import (
	"context"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/conversation"
	"director/internal/system/async"
)

// Read gives one page.
func (l *Library) Read(caller fleet.SessionID, req api.TranscriptRequest) (api.Transcript, error) {
	c, err := l.resolve(caller, req.TranscriptRef)
	if err != nil {
		return api.Transcript{}, err
	}
	return c.read(max(req.Position, 0), req.Backward)
}

func (c found) read(position conversation.Position, backward bool) (t api.Transcript, err error) {
	t.Agent, t.Entries = c.Profile.Name, []conversation.Entry{}
	if c.Log == nil {
		return t, nil
	}
	read := conversation.From
	if t.ID = c.ID(); backward {
		read = conversation.Before
	}
	t.Page, err = read(c.Log, position)
	return t, err
}

// LastAnswer is empty if the session's log has none.
func (l *Library) LastAnswer(s *fleet.Session) (string, error) {
	c, err := l.ofSession(s)
	if c.Log == nil {
		return "", err
	}
	return conversation.LastAnswer(c.Log)
}

const (
	// readInterval bounds how often a log is read.
	readInterval = 100 * time.Millisecond
	// lookInterval is for a log that a turn is about to make.
	lookInterval = 500 * time.Millisecond
)

// Follow sends what is added to a conversation. It reads only when the log has changed.
func (l *Library) Follow(ctx context.Context, caller fleet.SessionID, req api.FollowRequest, send func(api.Transcript) error) error {
	id, position := req.ID, max(req.Position, 0)
	if req.Session == "" {
		c, err := l.find(req.Env, id)
		if err != nil {
			return err
		}
		return l.follow(ctx, c, position, false, send)
	}
	s, err := l.ledger.Now().FindSession(req.Session, caller)
	for err == nil && s != nil && ctx.Err() == nil {
		var c found
		if c, err = l.ofSession(s); err != nil {
			break
		}
		// The log is looked for again whenever the session is in another state or another conversation.
		same, cancel := l.whileUnchanged(ctx, s, c.Log == nil && s.State == fleet.Working)
		err = l.follow(same, c, position, c.Log != nil && c.ID() != id, func(t api.Transcript) error {
			id, position = t.ID, t.Next
			return send(t)
		})
		cancel()
		s = l.ledger.Now().Sessions[s.ID]
	}
	return err
}

func (l *Library) whileUnchanged(ctx context.Context, s *fleet.Session, briefly bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if briefly {
		time.AfterFunc(lookInterval, cancel)
	}
	go func() {
		defer cancel()
		for state := range l.ledger.States(ctx) {
			if now := state.Sessions[s.ID]; now == nil || now.State != s.State || now.Program.Conversation != s.Program.Conversation {
				return
			}
		}
	}()
	return ctx, cancel
}

// follow reads from a position on, or from the last page, until the context ends. Its first item may be empty.
func (l *Library) follow(ctx context.Context, c found, position conversation.Position, fromLastPage bool, send func(api.Transcript) error) error {
	var changed async.Event
	if c.Log != nil {
		stop, err := l.files.Watch(c.Path(), changed.Fire)
		if err != nil {
			return err
		}
		defer stop()
	}
	if fromLastPage {
		position = conversation.End
	}
	for first := true; ctx.Err() == nil; first = false {
		next := changed.Next()
		t, err := c.read(position, first && fromLastPage)
		if err != nil {
			return err
		}
		// An agent may cut an interrupted turn off its log.
		if t.Next == position && c.Log != nil {
			t.Next = min(position, conversation.EndOf(c.Log))
		}
		if first || len(t.Entries) > 0 || t.Next < position {
			if err := send(t); err != nil {
				return err
			}
		}
		if position = t.Next; !t.More {
			select {
			case <-next:
				async.Sleep(ctx, readInterval)
			case <-ctx.Done():
			}
		}
	}
	return nil
}
