package modelstub

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"director/fleet"
)

// Bill is what one answer was said to have used.
type Bill struct {
	Cue   string
	Model string
	// Side is a request that is no part of a turn, such as one for a title.
	Side bool
	fleet.Tokens
}

// reasoningTokens is the part of each output that the APIs which tell it apart call reasoning.
const reasoningTokens = 37

func (b Bill) prompt() int64 { return b.Input + b.CacheRead + b.CacheWrite }

// bill gives each answer other counts, so that no sum is right by chance.
func (s *Server) bill(api dialect, b Bill) Bill {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := int64(len(s.bills) % 100)
	b.Tokens = fleet.Tokens{Input: 1009 + 13*n, Output: 211 + 7*n, CacheRead: 3001 + 17*n}
	if api == (anthropic{}) {
		b.CacheWrite = 503 + 11*n
	}
	s.bills = append(s.bills, b)
	return b
}

// Bills are those of all answers so far.
func (s *Server) Bills() []Bill {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bills)
}

// Billed adds up the turns with these cues.
func (s *Server) Billed(cues ...string) (total fleet.Tokens) {
	for _, b := range s.Bills() {
		if !b.Side && slices.Contains(cues, b.Cue) {
			total = total.Plus(b.Tokens)
		}
	}
	return total
}

// Allow has every answer from now on say how much of a subscription is used. Claude Code heeds that
// only with agenttest.Account's Subscribed.
func (s *Server) Allow(fiveHour, weekly fleet.Allowance) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fiveHour, s.weekly = fiveHour, weekly
}

func (s *Server) tellAllowances(api dialect, header http.Header) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.fiveHour.Resets.IsZero() {
		api.allow(header, s.fiveHour, s.weekly)
	}
}

// modelOf is in the address for Gemini, and otherwise in the body.
func modelOf(path string, body []byte) string {
	if _, rest, found := strings.Cut(path, "/models/"); found {
		name, _, _ := strings.Cut(rest, ":")
		return name
	}
	return gjson.GetBytes(body, "model").Str
}
