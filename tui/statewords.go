package tui

import (
	"cmp"
	"fmt"
	"time"

	"director/fleet"
	"director/internal/text"
	"director/tui/internal/ui"
)

// stateWords says what a row is doing or wants, at several lengths.
type stateWords struct {
	// phrase, if set, is for where there is room. The detail follows it, and may be cut.
	phrase, detail string
	// brief, if set, is for where the word has no room.
	word, brief string
	// sign is kept however narrow the row is. A finished turn, and a state that the glyph tells, have none.
	sign string
}

// String is the longest form.
func (w stateWords) String() string {
	if w.detail == "" {
		return cmp.Or(w.phrase, w.word)
	}
	return cmp.Or(w.phrase, w.word) + ": " + w.detail
}

// rowWords is the session's own words, or those for the Worker that it is red for.
func rowWords(s *session, now time.Time) stateWords {
	worker := s.blocker()
	w := ownWords(worker, now)
	if worker == s {
		return w
	}
	name := worker.shortName(maxMentionWidth)
	if others := len(s.redFor) - 1; others > 0 {
		name += fmt.Sprintf(" +%d", others)
	}
	switch {
	case worker.State == fleet.Blocked && worker.BlockedOn != fleet.Auth:
		return stateWords{word: name + " asks", detail: text.Line(worker.Detail), sign: w.sign}
	case worker.Raised != "" && worker.State != fleet.Blocked:
		return stateWords{word: name + " asks", detail: w.detail, sign: w.sign}
	default:
		return stateWords{word: name + ": " + w.word, sign: w.sign}
	}
}

func ownWords(s *session, now time.Time) stateWords {
	switch idle := s.State != fleet.Working && s.State != fleet.Blocked; {
	case s.Raised != "" && s.live() && s.State != fleet.Blocked && !s.Snoozed:
		return stateWords{word: "asks", detail: text.Line(s.Raised), sign: "?"}
	case s.Attention == fleet.AttentionPaused:
		return pauseWords(s, now)
	case s.Successor != "" && !s.live():
		return stateWords{word: "replaced"}
	case idle && s.Seat == fleet.Author && s.RunState == fleet.Reviewing && s.Trouble == "":
		return stateWords{word: "in review"}
	case s.runWaits():
		return stateWords{word: string(s.RunState), sign: "run"}
	case s.Landed():
		return stateWords{word: "landed"}
	case s.Attention == fleet.AttentionSnoozed:
		return stateWords{word: "snoozed"}
	case s.Lost:
		return stateWords{word: "lost"}
	case !s.live():
		return stateWords{word: string(s.State)}
	case s.Attention == fleet.Leading:
		return stateWords{phrase: "waits for its team", word: "leading"}
	}
	w := obstacleWords(s)
	switch {
	case s.Unattended && (w.word == "" || s.State == fleet.Blocked):
		return stateWords{word: "unattended", sign: w.sign}
	case w.word != "":
		return w
	case s.Service && s.State != fleet.Starting:
		return stateWords{word: "running"}
	default:
		return stateWords{word: string(s.State)}
	}
}

// obstacleWords is empty for a live session that has nothing in its way.
func obstacleWords(s *session) stateWords {
	switch {
	case s.BlockedOn == fleet.Permission:
		return stateWords{word: "approval", sign: "y/n"}
	case s.BlockedOn == fleet.Auth:
		return stateWords{word: "login", sign: "login"}
	case s.BlockedOn == fleet.Question:
		return stateWords{word: "question", sign: "?"}
	case s.State == fleet.Blocked:
		return stateWords{word: "blocked", sign: "?"}
	case s.Trouble == fleet.TroubleUsageLimit:
		return stateWords{phrase: "usage limit", word: "limit", sign: "limit"}
	case s.Trouble == fleet.TroubleStalled:
		return stateWords{word: "stalled", sign: "stall"}
	case s.Trouble != "":
		return stateWords{word: "error", sign: "err"}
	case s.CutOff:
		return stateWords{word: "cut off", sign: "cut"}
	case s.Need == fleet.NeedTrouble, s.spokenFor && s.QueueStuck:
		return stateWords{word: "held", sign: "held"}
	default:
		return stateWords{}
	}
}

// pauseWords says what has paused a session, and until when. An older host names no cause, and has only usage limits.
func pauseWords(s *session, now time.Time) stateWords {
	cause, by := "limit", "its usage limit"
	if s.PausedBy == fleet.ByReserve {
		cause, by = "reserve", "the reserve"
	}
	switch until := clockTime(s.ResumesAt.Time, now); {
	case s.PausedBy == fleet.ByBudget:
		return stateWords{phrase: "paused by its budget", word: "budget spent", sign: "budget"}
	case s.ResumesAt.IsZero():
		return stateWords{phrase: "paused by " + by, word: "paused", sign: cause}
	default:
		return stateWords{phrase: "paused until " + until + " by " + by, word: cause + " until " + until, brief: cause + " " + until, sign: until}
	}
}

// wayOut says which key helps a session that is paused or nearly full. It is empty for any other.
func wayOut(s *session, keys ui.Keys) string {
	switch {
	case s.PausedBy == fleet.ByBudget:
		return keys.Label(setBudget) + " raises the budget"
	case s.needsAnotherAgent():
		return keys.Label(succeed) + " goes on with another agent"
	case s.ContextNearlyFull:
		return "context nearly full: " + keys.Label(succeed) + " replaces it"
	default:
		return ""
	}
}
