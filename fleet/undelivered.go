package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// delayNoticeAfter is how long prompts are held up before their senders are told.
const delayNoticeAfter = 10 * time.Second

// WhyNotAtPrompt says what the session does instead of waiting for a prompt, or nothing.
func (s *Session) WhyNotAtPrompt() string {
	switch {
	case s.TakesPrompt():
		return ""
	case !s.Live() || s.Stopping:
		return "it has ended"
	case s.State == Blocked:
		return "a dialog is open"
	case s.Succession.Leaving:
		return "it is being replaced by a successor"
	case s.Paused():
		return "it is " + s.whyPaused()
	case s.State == Starting:
		return "it is still starting"
	default:
		return "it is working"
	}
}

// WhyQueued says what keeps a session's prompts waiting. Stuck means that it may last until somebody acts.
func (f *Fleet) WhyQueued(id SessionID) (reason string, stuck bool) {
	s, queued := f.Sessions[id], f.Queued(id)
	if len(queued) == 0 {
		return "", false
	}
	first, begun := queued[0], queued[0].Begun == s.Process.Launch
	switch {
	case !s.Live() || s.State == Blocked:
		return s.WhyNotAtPrompt(), true
	case s.held() && !begun && !f.HasFreePrompt(s):
		return "it is " + s.whyPaused(), false
	case first.Held != "" && (s.AtPrompt() && f.HasFreePrompt(s) || begun && s.State != Working):
		return first.Held, true
	case begun && s.State != Working, s.AtPrompt() && f.HasFreePrompt(s):
		return "it has not taken the text yet", false
	case s.held() && !s.limited():
		return "it is " + string(s.State), false
	}
	return cmp.Or(s.WhyNotAtPrompt(), "it has not taken the text yet"), false
}

// HoldPrompt records what in the terminal keeps the first prompt out, if that is still the given one.
func (f *Fleet) HoldPrompt(id SessionID, prompt PromptID, reason string, now time.Time) {
	if queued := f.Queued(id); len(queued) > 0 && queued[0].Held != reason {
		f.editFirstPrompt(id, prompt, func(p *Prompt) { p.Held, p.HeldSince = reason, now })
	}
}

// DropPrompts takes queued prompts out that will never be submitted, and tells their senders why.
// The session that drops them needs no telling.
func (f *Fleet) DropPrompts(id, by SessionID, prompts []Prompt, reason string, now time.Time) {
	for _, p := range prompts {
		if p.From != by && f.IsQueued(id, p.ID) {
			f.tellSender(id, p, reason+". Send it again if it is still wanted.", now)
		}
		f.Dequeue(id, p.ID)
	}
	if len(prompts) > 0 {
		f.forgetUnsentGist(id)
	}
}

// owedNotice reports whether a prompt's sender has yet to hear that it is held up. A Supervisor
// has had the notice of a dialog or an end.
func (s *Session) owedNotice(p Prompt) bool {
	return p.From != "" && !p.Told && (p.From != s.Supervisor || s.Live() && s.State != Blocked)
}

// delayNoticeDue is zero while there is nobody to tell.
func (f *Fleet) delayNoticeDue(id SessionID) time.Time {
	s, queued := f.Sessions[id], f.Queued(id)
	if _, stuck := f.WhyQueued(id); !stuck || !slices.ContainsFunc(queued, s.owedNotice) {
		return time.Time{}
	}
	return slices.MaxFunc([]time.Time{s.Since, queued[0].HeldSince}, time.Time.Compare).Add(delayNoticeAfter)
}

func (f *Fleet) tellOfDelay(id SessionID, now time.Time) {
	s, queued := f.Sessions[id], slices.Clone(f.Queued(id))
	reason, _ := f.WhyQueued(id)
	told := map[SessionID]bool{}
	for i, p := range queued {
		if !s.owedNotice(p) {
			continue
		}
		if !told[p.From] {
			f.tellSender(id, p, fmt.Sprintf("it is still queued, as %s. `director session prompt %d --cancel` takes it back.", reason, s.Number), now)
		}
		queued[i].Told, told[p.From] = true, true
	}
	f.setQueue(id, queued)
}

func (f *Fleet) tellSender(id SessionID, p Prompt, news string, now time.Time) {
	if f.Sessions[p.From] != nil && !f.Inbox(p.From).full() {
		f.post(p.From, id, NoticeUndelivered, fmt.Sprintf("%.60q: %s", strings.TrimSpace(p.Text), news), now)
	}
}
