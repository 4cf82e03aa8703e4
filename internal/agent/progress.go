package agent

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"director/fleet"
	"director/internal/text"
)

const (
	// retryLimit is how long a turn may do nothing but retry.
	retryLimit = time.Minute
	// settingInterval is how soon a silent turn follows a change of the setting.
	settingInterval = time.Minute
	// overslept is how late a check must be to show that nobody was watching.
	overslept = 10 * time.Second
	// redraw is how long a screen takes to fit a new size.
	redraw = 3 * time.Second
	// maxWords bounds the words that are remembered.
	maxWords = 4096
)

// progress decides when a turn or a start-up is stalled. Its times are monotonic, so they do not
// count the machine's sleep.
type progress struct {
	// last is the latest progress, or zero where none is expected.
	last time.Time
	// firstRetry is when a retry was first seen since the screen last showed progress.
	firstRetry time.Time
	retrying   bool
	// stall describes the stall, if there is one. due is when it would be checked for next.
	stall string
	due   time.Time

	// words have been on the screen in this turn. A spinner soon runs out of new ones, and work does not.
	words map[string]bool
	// Until redrawn, words that are new may only have come into view.
	redrawn time.Time
	logged  time.Time
}

func (p *progress) advance(now time.Time) {
	p.last, p.firstRetry, p.stall = now, time.Time{}, ""
}

// see takes in a screen, and when the agent's log was last written.
func (p *progress) see(lines []string, retrying bool, logged, now time.Time) {
	compares := p.words != nil && !now.Before(p.redrawn)
	newWords, grew := p.learnWords(lines), !p.logged.IsZero() && logged.After(p.logged)
	p.retrying, p.logged = retrying, latest(p.logged, logged)
	switch {
	case retrying:
		p.firstRetry = cmp.Or(p.firstRetry, now)
	// A log grows with each retry too.
	case compares && newWords, grew && p.firstRetry.IsZero():
		p.advance(now)
	case grew:
		p.last = now
	}
}

// suspectRetry is for a log that ends on an error. It does so while the next try is being answered
// too, so new words still count.
func (p *progress) suspectRetry(now time.Time) {
	p.retrying, p.firstRetry = true, cmp.Or(p.firstRetry, now)
}

func (p *progress) learnWords(lines []string) (learnt bool) {
	if p.words == nil || len(p.words) > maxWords {
		p.words = map[string]bool{}
	}
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != ':' }
	for word := range strings.FieldsFuncSeq(text.Plain(strings.Join(lines, "\n")), apart) {
		if !p.words[word] && !isTime(word) {
			p.words[strings.Clone(word)], learnt = true, true
		}
	}
	return learnt
}

// isTime knows 12s, 1m30s, 0.4s and 12:03.
func isTime(word string) bool {
	return strings.Trim(word, "0123456789.:hms") == "" && strings.ContainsAny(word, ":hms")
}

func underWay(state fleet.State) bool { return state == fleet.Working || state == fleet.Starting }

// mark adds the stall to a status that has one, and otherwise says when to ask again. A limit of zero is none.
func (p *progress) mark(status fleet.Status, limit time.Duration, now time.Time) (_ fleet.Status, due time.Time) {
	switch {
	case !underWay(status.State):
		*p = progress{}
		return status, time.Time{}
	case now.Before(status.LimitResets):
		*p = progress{}
		return status, status.LimitResets
	}
	if p.last.IsZero() || !p.due.IsZero() && now.Sub(p.due) > overslept {
		p.last, p.firstRetry = now, time.Time{}
	}
	since, words := p.last, "has shown no progress for "
	if p.retrying && !p.firstRetry.IsZero() {
		since, words, limit = p.firstRetry, "has only retried for ", min(limit, retryLimit)
	}
	stallsAt := since.Add(limit)
	p.due = time.Time{}
	switch {
	case limit == 0:
		p.stall, p.due = "", now.Add(settingInterval)
	case p.stall != "":
	case now.Before(stallsAt):
		p.due = now.Add(min(stallsAt.Sub(now), settingInterval))
	case status.State == fleet.Starting:
		p.stall = cmp.Or(status.Detail, "starting up") + ", and " + words + durationWords(limit)
	default:
		p.stall = words + durationWords(limit)
	}
	if p.stall != "" {
		status.Trouble, status.Detail, status.LimitResets = fleet.TroubleStalled, p.stall, time.Time{}
	}
	return status, p.due
}

// durationWords leaves out the zeros of 15m0s and 1h0m0s.
func durationWords(d time.Duration) string {
	return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
}
