package tui

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"director/fleet"
	"director/internal/api"
)

// stateWord says in one word what a session is doing or wants.
func stateWord(s *api.Session) string {
	// An author that only waits for its run shows the run's state.
	idleAuthor := s.Seat == fleet.Author && s.State != fleet.Working && s.State != fleet.Blocked
	switch {
	case idleAuthor && s.RunState == fleet.Reviewing:
		return "in review"
	case idleAuthor && s.RunState.NeedsYou():
		return string(s.RunState)
	case s.Attention == fleet.AttentionSnoozed:
		return "snoozed"
	case s.Lost:
		return "lost"
	case s.Unattended:
		return "unattended"
	case s.BlockedOn == fleet.Permission:
		return "approval"
	case s.BlockedOn == fleet.Question:
		return "question"
	case s.BlockedOn == fleet.Auth:
		return "login"
	default:
		return string(s.State)
	}
}

const justNow = "now"

// age shows no seconds, so that the screen does not change while the fleet is idle.
func age(since, now time.Time) string {
	switch d := now.Sub(since); {
	case d < time.Minute:
		return justNow
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/(24*time.Hour))
	}
}

// capitalize puts the first letter in upper case.
func capitalize(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + phrase[size:]
}

// joinNames returns "a", "a and b", or "a, b, c, d and 3 more".
func joinNames(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	if len(names) == 1 {
		return names[0]
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
