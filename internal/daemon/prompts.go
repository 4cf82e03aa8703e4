package daemon

import (
	"context"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/system/async"
	"director/internal/text"
)

// submitPatience is how long `session prompt` waits to be able to say that the text went in.
const submitPatience = 7 * time.Second

// typeable is a prompt without what could end a paste early, or submit it.
func typeable(prompt string) string {
	return strings.TrimRight(text.Plain(strings.ReplaceAll(strings.ReplaceAll(prompt, "\r\n", "\n"), "\r", "\n")), "\n")
}

func (d *daemon) prompt(c call, req api.PromptRequest) (api.Receipt, error) {
	id := ledger.NewID[fleet.PromptID]()
	var held obstacle
	s, err := d.edit(c, req.Session, func(f *fleet.Fleet, session fleet.SessionID) error {
		if len(f.Queued(session)) > 0 {
			held = behindOthers
		}
		if err := fleet.CheckPrompt(req.Text); err != nil {
			return err
		}
		return f.Enqueue(session, id, typeable(req.Text))
	})
	if err != nil {
		return api.Receipt{}, err
	}
	ctx, cancel := context.WithTimeout(c, submitPatience)
	defer cancel()
	for held == "" || held == starting || held == inHand {
		m := d.ledger.Now()
		if m.Sessions[s.ID] == nil || !m.IsQueued(s.ID, id) {
			return api.Receipt{Session: s.ID, Submitted: true}, nil
		}
		if held = d.holding(ctx, m, s.ID); ctx.Err() != nil {
			break
		}
		async.Sleep(ctx, 20*time.Millisecond)
	}
	return api.Receipt{Session: s.ID, Queued: true, Reason: string(held)}, nil
}

// holding says what keeps a session's first prompt in its queue.
func (d *daemon) holding(ctx context.Context, m *ledger.State, id fleet.SessionID) obstacle {
	s, t := m.Sessions[id], d.trackerOf(m.Sessions[id])
	switch {
	case t != nil && m.Queued(id)[0].Begun == t.launch && s.State != fleet.Blocked:
		return inHand
	case t == nil || !s.Live():
		return hasEnded
	}
	held, _ := t.obstacle(context.WithoutCancel(ctx))
	// What is in the way may be this very prompt, begun meanwhile.
	if now := d.ledger.Now(); held == "" || now.Queues[id] != m.Queues[id] {
		return inHand
	}
	return held
}

func (d *daemon) unqueue(c call, req api.SessionRef) (api.Session, error) {
	var dropped []fleet.Prompt
	s, err := d.edit(c, req.Session, func(f *fleet.Fleet, id fleet.SessionID) error {
		dropped = f.Queued(id)
		f.CancelPrompts(id)
		return nil
	})
	if err == nil && len(dropped) > 0 && dropped[0].Begun != "" {
		words, enter := buffersOf(dropped[0].ID)
		d.tmux.Discard(c, words, enter)
	}
	return s, err
}
