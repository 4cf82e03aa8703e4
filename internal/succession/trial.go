package succession

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/conversation"
	"director/internal/text"
)

const (
	// trialTimeout leaves the person time to answer a dialog about trust.
	trialTimeout = 2 * time.Minute
	// longTurn is a first turn in which the successor has set to work, and not just said that it is ready.
	longTurn = 5 * time.Second
	// maxLastWords is how much of a failed successor's screen the error has, in bytes.
	maxLastWords = 400
)

// awaitTrial returns nil once a successor's model has answered. Nothing less shows that its account and its model work.
func (m *Successions) awaitTrial(ctx context.Context, id fleet.SessionID, profile *agent.Profile) (err error) {
	var idle, busy streak
	var last *fleet.Session
	logs := profile.Require(api.CanTranscribe) == nil
	decided := m.await(ctx, id, trialTimeout, func(f *fleet.Fleet, s *fleet.Session) bool {
		if last, err = s, m.failure(ctx, f, s); err != nil || s.AsideOver() && s.Answer != "" {
			return true
		}
		rested, worked := idle.lasted(s.AtPrompt() && f.Queues[id] == nil, lateAnswer), busy.lasted(s.InTurn, longTurn)
		return (rested || worked) && (!logs || m.hasAnswered(s))
	})
	switch {
	case decided:
		return err
	case ctx.Err() != nil:
		return errStopped
	case last.State == fleet.Blocked:
		return fmt.Errorf("nobody answered its successor's dialog within %v: %s", trialTimeout, last.Detail)
	}
	return fmt.Errorf("its successor gave no answer within %v: %s", trialTimeout, m.lastWords(ctx, last))
}

// failure is nil for as long as a successor may yet take over.
func (m *Successions) failure(ctx context.Context, f *fleet.Fleet, s *fleet.Session) error {
	switch {
	case s == nil || s.Stopping:
		return errors.New("its successor was stopped")
	case !leaving(f.Sessions[s.Succession.Of]):
		return fleet.ErrCalledOff
	case !s.Live():
		return fmt.Errorf("its successor ended (%s): %s", s.Detail, m.lastWords(ctx, s))
	case s.BlockedOn == fleet.Auth:
		return fmt.Errorf("its successor wants a login: start %s by itself, and log in", s.Program.Agent)
	case s.Trouble != "":
		return fmt.Errorf("its successor's first turn failed: %s", cmp.Or(s.Detail, string(s.Trouble)))
	}
	return nil
}

func (m *Successions) hasAnswered(s *fleet.Session) bool {
	page, _ := m.library.Read("", api.TranscriptRequest{TranscriptRef: api.TranscriptRef{Session: string(s.ID)}})
	return slices.ContainsFunc(page.Entries, func(e conversation.Entry) bool { return e.Kind == conversation.Answer || e.Kind == conversation.Tool })
}

// lastWords is the end of a screen that is about to be thrown away.
func (m *Successions) lastWords(ctx context.Context, s *fleet.Session) string {
	lines, _ := m.terminals.Screen(ctx, s, 0)
	words := strings.Join(strings.Fields(text.PlainLines(strings.Join(lines, "\n"))), " ")
	return cmp.Or(strings.ToValidUTF8(words[max(0, len(words)-maxLastWords):], ""), "it printed nothing")
}
