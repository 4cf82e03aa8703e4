package tui

import (
	"fmt"
	"strings"

	"director/fleet"
	"director/internal/text"
	"director/tui/internal/ui"
)

// workMark says how a session's work stands on its way to its base.
type workMark struct {
	ink ui.Ink
	// words is for a row, sign for a narrow one, and sentence for the tooltip.
	words, sign, sentence string
}

// workMarks puts the most important first.
func (rd renderer) workMarks(s *session) (marks []workMark) {
	if s.Landing != "" && s.Landing != fleet.LandingCancelled && !s.Landed() {
		marks = append(marks, landingMark(rd.Theme, s.Landing))
	}
	if others := rd.board.colliders(s); len(others) > 0 {
		words := "⚡ " + others[0].shortName(maxMentionWidth)
		if len(others) > 1 {
			words += fmt.Sprintf(" +%d", len(others)-1)
		}
		marks = append(marks, workMark{rd.Warning, words, "⚡", "Its work conflicts with that of " + namesOf(others) + "."})
	}
	if s.PullRequest.Number != 0 || s.PullRequest.Error != "" {
		marks = append(marks, pullMark(rd.Theme, s))
	}
	return marks
}

// workLines is all the marks as words, and as signs.
func (rd renderer) workLines(s *session) (long, short ui.Line) {
	for _, m := range rd.workMarks(s) {
		long, short = long.Add(ui.Gap(2), m.ink.Span(m.words)), short.Add(ui.Gap(1), m.ink.Span(m.sign))
	}
	return long, short
}

// colliders is the sessions whose work would conflict with that of s.
func (b board) colliders(s *session) []*session { return b.listed(s.CollidesWith) }

// listed is those of some sessions that are on the board.
func (b board) listed(ids fleet.SessionIDs) (others []*session) {
	for _, id := range ids.All() {
		if other := b.byID[id]; other != nil {
			others = append(others, other)
		}
	}
	return others
}

func landingMark(t *ui.Theme, state fleet.LandingState) workMark {
	switch words := "↓ " + string(state); state {
	case fleet.LandingQueued:
		return workMark{t.Muted, words, "↓", "Its work is queued to land."}
	case fleet.LandingChecking, fleet.LandingMoving:
		return workMark{t.Working, words, "↓…", "Its work is being checked and landed."}
	case fleet.LandingDone:
		return workMark{t.Ready, words, "↓✓", "Its work has landed."}
	case fleet.LandingRefused:
		return workMark{t.Warning, words, "↓✕", "Its landing was refused."}
	default:
		return workMark{t.Faint, words, "", ""}
	}
}

func pullMark(t *ui.Theme, s *session) workMark {
	pull := s.PullRequest
	if pull.Number == 0 {
		return workMark{t.Faint, "PR unknown", "#?", "Whether it has a pull request is unknown: " + text.Line(pull.Error)}
	}
	number := fmt.Sprintf("#%d", pull.Number)
	m := workMark{t.Muted, number, number, "Pull request " + number + " is " + strings.Replace(text.Line(string(pull.State)), "draft", "a draft", 1) + "."}
	add := func(when bool, words, sign, sentence string) {
		if when {
			m.words, m.sign, m.sentence = m.words+" "+words, m.sign+sign, strings.TrimSpace(m.sentence+" "+sentence)
		}
	}
	add(pull.State == fleet.PullDraft, "draft", "", "")
	if pull.State == fleet.PullMerged || pull.State == fleet.PullClosed {
		m.ink = t.Faint
		add(true, string(pull.State), "", "")
	} else {
		add(pull.Checks == fleet.ChecksPassed, "✓", "✓", "Its checks pass.")
		add(pull.Checks == fleet.ChecksPending, "…", "…", "Its checks are running.")
		add(pull.Checks == fleet.ChecksFailed, "✕", "✕", "A check has failed.")
		add(pull.Review == fleet.PullApproved, "approved", "", "It is approved.")
		add(pull.Review == fleet.ChangesRequested, "changes asked", "!", "Changes are requested.")
	}
	if s.hasFeedback() {
		m.ink = t.Warning
	}
	if pull.Error != "" {
		m.ink = t.Faint
		add(true, "stale", "?", "That may be old: "+text.Line(pull.Error))
	}
	return m
}

// hasFeedback reports whether the session's pull request asks something of it.
func (s *session) hasFeedback() bool {
	pull := s.PullRequest
	return (pull.State == fleet.PullOpen || pull.State == fleet.PullDraft) && (pull.Checks == fleet.ChecksFailed || pull.Review == fleet.ChangesRequested)
}
