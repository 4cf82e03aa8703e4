package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// PromptID names a queued prompt.
type PromptID string

// Prompt is text that waits to be typed into a session. The tags are the stored format.
type Prompt struct {
	ID   PromptID `json:"id"`
	Text string   `json:"text"`
	// Begun is the launch into which the typing has begun, if it has.
	Begun LaunchID `json:"begun,omitempty"`
	// From is the session that sent it, or empty for the person. Told means that it has heard of a delay.
	From SessionID `json:"from,omitempty"`
	Told bool      `json:"told,omitempty"`
	// Guest is the agent that it is meant for, in a shell or behind a command.
	Guest AgentName `json:"guest,omitempty"`
	// Held is what in the terminal has kept it out since HeldSince.
	Held      string    `json:"held,omitempty"`
	HeldSince time.Time `json:"held_since,omitzero"`
	// Continues marks Director's own word to go on with a turn that was cut short.
	Continues bool `json:"continues,omitempty"`
	// ForNote marks the request for a hand-over note.
	ForNote bool `json:"for_note,omitempty"`
}

func (p Prompt) isPersons() bool { return p.From == "" && !p.Continues }

// Queue is a session's prompts, oldest first. It is never empty. The tags are the stored format.
type Queue struct {
	Prompts []Prompt `json:"prompts"`
}

const (
	maxQueued      = 100
	maxQueuedBytes = 8 << 20
	// turnTimeout is how long a prompt's turn is waited for. An agent's own command may start none.
	turnTimeout    = 20 * time.Second
	commandTimeout = 2 * time.Second
)

// Queued is a session's prompts, which must not be changed.
func (f *Fleet) Queued(id SessionID) []Prompt {
	if queue := f.Queues[id]; queue != nil {
		return queue.Prompts
	}
	return nil
}

func (f *Fleet) setQueue(id SessionID, prompts []Prompt) {
	delete(f.Queues, id)
	if len(prompts) > 0 {
		f.Queues[id] = &Queue{prompts}
	}
}

// Enqueue is EnqueueFrom for the person.
func (f *Fleet) Enqueue(id SessionID, prompt PromptID, text string) error {
	return f.EnqueueFrom("", id, prompt, text)
}

// EnqueueFrom adds a prompt behind those that a live session already has.
func (f *Fleet) EnqueueFrom(sender, id SessionID, prompt PromptID, text string) error {
	s, queued := f.Sessions[id], f.Queued(id)
	switch err := cmp.Or(f.checkNotSucceeded(s), f.checkQueueRoom(id, queued, text)); {
	case err != nil:
		return err
	case !s.Live():
		return fmt.Errorf("session %s has ended: restart it first", s)
	}
	f.setQueue(id, append(slices.Clip(queued), Prompt{ID: prompt, Text: f.withNews(id, text), From: sender, Guest: s.Process.Guest}))
	return nil
}

// checkQueueRoom says whether a text can be a prompt beside the others of a queue.
func (f *Fleet) checkQueueRoom(id SessionID, queued []Prompt, text string) error {
	s, bytes := f.Sessions[id], len(text)
	for _, p := range queued {
		bytes += len(p.Text)
	}
	switch err := CheckPrompt(text); {
	case err != nil:
		return err
	case strings.TrimSpace(text) == "":
		return errors.New("a prompt cannot be empty")
	case len(queued) >= maxQueued || bytes > maxQueuedBytes:
		return fmt.Errorf("session %s is at its limit of %d queued prompts or 8 MiB: wait for it, or drop them with --cancel", s, maxQueued)
	}
	return nil
}

// IsQueued reports whether a prompt has yet to be submitted.
func (f *Fleet) IsQueued(id SessionID, prompt PromptID) bool {
	return slices.ContainsFunc(f.Queued(id), func(p Prompt) bool { return p.ID == prompt })
}

// FindPrompt returns the place of a prompt in a session's queue.
func (f *Fleet) FindPrompt(id SessionID, prompt PromptID) (int, error) {
	i := slices.IndexFunc(f.Queued(id), func(p Prompt) bool { return p.ID == prompt })
	if i < 0 {
		return 0, fmt.Errorf("session %s has no queued prompt %q: it may have gone in, or been taken back", f.Sessions[id], prompt)
	}
	return i, nil
}

// EditPrompt gives a queued prompt another text, and keeps its place. A session may edit only its own.
func (f *Fleet) EditPrompt(by, id SessionID, prompt PromptID, text string) error {
	i, err := f.FindPrompt(id, prompt)
	if err != nil {
		return err
	}
	queued := slices.Clone(f.Queued(id))
	switch p := queued[i]; {
	case by != "" && by != p.From:
		return errors.New("a session may edit only the prompts that it sent")
	case p.Begun != "" && p.Begun == f.Sessions[id].Process.Launch && f.Sessions[id].Live():
		return errors.New("the prompt is being typed in already: take it back, and send another")
	}
	if err := f.checkQueueRoom(id, slices.Delete(slices.Clone(queued), i, i+1), text); err != nil {
		return err
	}
	queued[i].Text = text
	f.setQueue(id, queued)
	return nil
}

// BeginPrompt records that the first prompt is being typed, if it is still the given one.
func (f *Fleet) BeginPrompt(id SessionID, prompt PromptID) {
	if queued := f.Queued(id); len(queued) > 0 && f.Sessions[id].keepsBack(queued[0]) {
		return
	}
	f.editFirstPrompt(id, prompt, func(p *Prompt) { p.Begun, p.Held, p.HeldSince = f.Sessions[id].Process.Launch, "", time.Time{} })
}

func (f *Fleet) editFirstPrompt(id SessionID, prompt PromptID, change func(*Prompt)) {
	if queued := slices.Clone(f.Queued(id)); len(queued) > 0 && queued[0].ID == prompt {
		change(&queued[0])
		f.setQueue(id, queued)
	}
}

// Dequeue drops a prompt that has been submitted.
func (f *Fleet) Dequeue(id SessionID, prompt PromptID) {
	f.setQueue(id, slices.DeleteFunc(slices.Clone(f.Queued(id)), func(p Prompt) bool { return p.ID == prompt }))
}

// CancelPrompts drops all of a session's queued prompts.
func (f *Fleet) CancelPrompts(id SessionID) { f.setQueue(id, nil) }

// ExpectTurn records that text is about to be submitted, so that the session does not count as
// done, nor get more, before its turn has been seen.
func (f *Fleet) ExpectTurn(id SessionID, text string, now time.Time) {
	timeout := turnTimeout
	if strings.HasPrefix(text, "/") {
		timeout = commandTimeout
	}
	if !f.Sessions[id].Live() {
		return
	}
	s := edit(f.Sessions, id)
	s.TurnDue = now.Add(timeout)
	if queued := f.Queued(id); len(queued) > 0 && queued[0].ForNote {
		s.Aside, s.Notice = asideBegun, ""
	} else if !s.onTrial() {
		s.Aside = ""
	}
}

// TakesPrompt reports whether the session is to be given anybody's prompt now, if there is one.
func (s *Session) TakesPrompt() bool {
	return s.AtPrompt() && !s.Paused() && !s.Succession.Leaving && s.Update.Merging == ""
}

// keepsBack reports whether a prompt must wait for a successor, or for the session's files to hold still.
func (s *Session) keepsBack(p Prompt) bool { return s.keepsForSuccessor(p) || s.Update.Merging != "" }

// HasFreePrompt reports whether a session's first prompt is one that no pause holds back.
func (f *Fleet) HasFreePrompt(s *Session) bool {
	queued := f.Queued(s.ID)
	return len(queued) > 0 && !s.keepsBack(queued[0]) && !s.limited() && (!s.held() || queued[0].isPersons())
}

// AtPrompt reports whether the session would take a prompt now.
func (s *Session) AtPrompt() bool {
	return (s.State == Ready || s.State == Waiting) && s.TurnDue.IsZero() && !s.Stopping
}

// Settled reports whether there is nothing to wait for: the turn that the session's last prompt
// began is over, or it is blocked or has ended.
func (f *Fleet) Settled(id SessionID) bool {
	s := f.Sessions[id]
	return !s.Live() || s.State == Blocked || s.AtPrompt() && f.Queues[id] == nil && s.Update.Merging == ""
}

// CheckAnswer says whether a session, or the person, may answer a dialog of a given kind.
func (f *Fleet) CheckAnswer(caller, id SessionID, kind Dialog) error {
	switch s := f.Sessions[id]; {
	case caller == "":
		return nil
	case !f.answersTo(id, caller):
		return fmt.Errorf("session %s does not answer to you, so its dialog is for its Supervisor or the person", s)
	case kind == Auth:
		return fmt.Errorf("session %s wants a login, which only the person can give: tell them", s)
	case kind != Question && !f.Policy.MayApprove:
		return fmt.Errorf("session %s wants a permission, and only a person approves those (supervision.may_approve is off): tell them", s)
	}
	return nil
}
