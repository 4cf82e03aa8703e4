package terminals

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/terminals/typing"
)

const (
	// receiptTimeout is how long a sender waits to be told that the text went in.
	receiptTimeout = 7 * time.Second
	// holdSettles is how long an obstacle must last to be told. A screen that is half drawn looks like one.
	holdSettles = 200 * time.Millisecond
)

// Typist is the way to press keys in a live session.
func (m *Manager) Typist(s *fleet.Session) (*typing.Typist, error) {
	t, err := m.liveTracker(s)
	if err != nil {
		return nil, err
	}
	return t.typist, nil
}

// receipts says, of each prompt whose sender waits, whether it was seen to go in.
type receipts struct{ submitted sync.Map }

func (r *receipts) note(prompt fleet.PromptID) { r.submitted.CompareAndSwap(prompt, false, true) }

// Prompt queues text for a session, and says what becomes of it. The sender is empty for the person.
func (m *Manager) Prompt(ctx context.Context, sender fleet.SessionID, req api.PromptRequest) (api.Receipt, error) {
	prompt := ledger.NewID[fleet.PromptID]()
	m.receipts.submitted.Store(prompt, false)
	defer m.receipts.submitted.Delete(prompt)
	var receipt api.Receipt
	state, err := m.Ledger.Change(func(f *fleet.Fleet) error {
		s, err := f.FindSession(req.Session, sender)
		if err != nil {
			return err
		}
		if err := m.checkPrompt(s, req.Text); err != nil {
			return err
		}
		receipt = api.Receipt{Session: s.ID}
		f.Reply(s.ID, sender)
		f.NotePrompt(s.ID, req.Text)
		return f.EnqueueFrom(sender, s.ID, prompt, m.withOwedGuide(f, s, typing.Typeable(req.Text)))
	})
	if err != nil {
		return receipt, err
	} else if slices.IndexFunc(state.Queued(receipt.Session), func(p fleet.Prompt) bool { return p.ID == prompt }) > 0 {
		receipt.Queued, receipt.Reason = true, "earlier prompts are waiting"
		return receipt, nil
	}
	state = m.awaitOutcome(ctx, receipt.Session, prompt)
	submitted, _ := m.receipts.submitted.Load(prompt)
	switch {
	case submitted == true:
		receipt.Submitted = true
	case state.IsQueued(receipt.Session, prompt):
		receipt.Queued = true
		receipt.Reason, _ = state.WhyQueued(receipt.Session)
	default:
		receipt.Reason = "it was taken back"
	}
	return receipt, nil
}

// awaitOutcome returns once a session's first prompt has left its queue, or is known to have to wait.
func (m *Manager) awaitOutcome(ctx context.Context, id fleet.SessionID, prompt fleet.PromptID) *ledger.State {
	ctx, cancel := context.WithTimeout(ctx, receiptTimeout)
	defer cancel()
	for {
		state := m.Ledger.Now()
		if !state.IsQueued(id, prompt) {
			return state
		}
		s, first := state.Sessions[id], state.Queued(id)[0]
		var settled <-chan time.Time
		if _, stuck := state.WhyQueued(id); stuck {
			settled = time.After(holdSettles)
		} else if !state.HasFreePrompt(s) || !s.AtPrompt() && s.State != fleet.Starting && first.Begun != s.Process.Launch {
			return state
		}
		select {
		case <-settled:
			return state
		case <-ctx.Done():
			return state
		case <-state.Outdated():
		}
	}
}

func (m *Manager) checkPrompt(s *fleet.Session, text string) error {
	return cmp.Or(fleet.CheckPrompt(text), m.Settings.Agents().Of(cmp.Or(s.Process.Guest, s.Program.Agent)).CheckTyped(text))
}

// EditPrompt gives a queued prompt another text.
func (m *Manager) EditPrompt(by fleet.SessionID, s *fleet.Session, prompt fleet.PromptID, text string) (*ledger.State, error) {
	return m.Ledger.Change(func(f *fleet.Fleet) error {
		if err := m.checkPrompt(s, text); err != nil {
			return err
		}
		return f.EditPrompt(by, s.ID, prompt, typing.Typeable(text))
	})
}

// TakeBack takes a prompt out of a session's queue, or all if none is named. It returns those that had not gone in.
func (m *Manager) TakeBack(ctx context.Context, by fleet.SessionID, s *fleet.Session, only fleet.PromptID) (prompts []fleet.Prompt, err error) {
	from := 0
	_, err = m.Ledger.Change(func(f *fleet.Fleet) (err error) {
		if prompts = f.Queued(s.ID); only != "" {
			if from, err = f.FindPrompt(s.ID, only); err != nil {
				return err
			}
			prompts = prompts[from : from+1]
		}
		f.DropPrompts(s.ID, by, prompts, "it was taken back", time.Now())
		return nil
	})
	if err != nil {
		return nil, err
	}
	// Only the first can be in the typist's hands.
	if t := m.trackerOf(s); t != nil && from == 0 && len(prompts) > 0 && !t.typist.Abandon(ctx, prompts[0]) {
		prompts = prompts[1:]
	}
	return prompts, nil
}
