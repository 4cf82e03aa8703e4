package agent

import (
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
	"director/internal/text"
)

// turnEnd is how the agent's files say that its latest turn ended. It is made fit to show only when
// it changes, since an answer can be long.
type turnEnd struct {
	at time.Time
	// raw is the answer or the error as the agent wrote it.
	raw          string
	gist, answer string
	trouble      fleet.Trouble
	resets       time.Time
}

func (e *turnEnd) update(n desk.Notes) {
	if n.TurnEnded.IsZero() || n.TurnEnded.Equal(e.at) && n.Answer == e.raw {
		return
	}
	*e = turnEnd{at: n.TurnEnded, raw: n.Answer, gist: detail(n.Answer), trouble: n.Trouble, resets: resetTime(n.LimitResets)}
	if n.Trouble == "" {
		e.answer = plainAnswer(n.Answer)
	}
}

func plainAnswer(raw string) string { return strings.TrimSpace(text.Plain(raw)) }

// resetTime is a time that == can compare with a stored one. Zero stays zero.
func resetTime(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// answered reports whether the agent has written down the end of its latest turn.
func (s *Signals) answered() bool { return s.end.at.After(s.answerAfter) }

// atRest adds to an idle state what the turn has left: its answer or its error, and its jobs.
func (s *Signals) atRest(status fleet.Status) fleet.Status {
	status.Background = s.screen.Background
	end := s.end
	if s.answered() && (end.answer != "" || end.trouble != "" && end.at.After(s.troubleAfter)) {
		status.Detail, status.Answer, status.Trouble, status.LimitResets = end.gist, end.answer, end.trouble, end.resets
	}
	return status
}

// LastAnswer is the whole of the latest answer that is known. It outlasts later turns that give none.
func (s *Signals) LastAnswer() string { return s.lastAnswer }
