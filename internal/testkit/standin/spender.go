package standin

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/desk"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// Spender is a puppet that Director takes for Claude Code. It logs its usage and runs its status
// line as that does.
type Spender struct {
	*sandbox.Puppet
	Log   *Log
	f     *sandbox.Fleet
	desk  desk.Desk
	total fleet.Dollars
	// answers stands for the time that the model has taken.
	answers int
}

// Answer is what one request to the model came to.
type Answer struct {
	// Model is claude-sonnet-4-5 unless it is given, and Tokens are a few.
	Model  fleet.Model
	Tokens fleet.Tokens
	// Dollars is the agent's own price. With none, Director has only its table.
	Dollars        fleet.Dollars
	ContextPercent float64
	// FiveHour and Weekly are zero for an agent that pays by the token.
	FiveHour, Weekly fleet.Allowance
}

// NewSpender spawns one under a name, with more flags for spawn. It has reported no state yet.
func NewSpender(f *sandbox.Fleet, name string, flags ...string) *Spender {
	f.T.Helper()
	// The puppet's command comes after the arguments that equip Claude Code.
	f.Write(filepath.Join(f.Home.Config, "agents", "spender.toml"), `adapter = "claude"
command = ["sh", "-c", 'shift $(($# - 4)); exec "$@"', "spender"]
launch.choosers = []`)
	s := &Spender{Puppet: f.Puppet(name, append([]string{"--agent", "spender"}, flags...)...), f: f}
	s.Log = LogOf(f, sandbox.JSON[api.Explanation](f, "session", "explain", string(s.ID)).Conversation)
	s.Begin(s.conversation(), "startup")
	return s
}

func (s *Spender) conversation() string {
	return strings.TrimSuffix(filepath.Base(s.Log.Path), ".jsonl")
}

// Begin runs the hook with which a conversation starts. The source is "startup", "clear" or "resume".
func (s *Spender) Begin(conversation, source string) {
	s.f.T.Helper()
	if source != "clear" {
		s.desk = desk.Of(s.f.Home, s.launch())
	}
	if s.Log = LogOf(s.f, conversation); source != "resume" {
		s.total = 0
	}
	s.hook("_note", fmt.Sprintf(`{"hook_event_name":"SessionStart","source":%q,"session_id":%q}`, source, conversation))
	if source == "resume" {
		s.ShowStatus(Answer{})
	}
}

// Spend logs an answer, runs the status line, and waits until Director has counted both.
func (s *Spender) Spend(a Answer) api.Session {
	s.f.T.Helper()
	a.Tokens = cmp.Or(a.Tokens, fleet.Tokens{Input: 101, Output: 23})
	before := s.f.Session(string(s.ID)).Usage.Usage()
	s.SpendUnseen(a)
	return s.f.Await(string(s.ID), func(now api.Session) bool {
		used := now.Usage.Usage()
		off := used.Cost - before.Cost - a.Dollars
		return used.Tokens == before.Tokens.Plus(a.Tokens) && (a.Dollars == 0 || max(off, -off) < 1e-6) &&
			now.Usage.ContextPercent.Known && now.Usage.ContextPercent.Value == a.ContextPercent
	})
}

// SpendUnseen is Spend without the wait. It needs no daemon.
func (s *Spender) SpendUnseen(a Answer) {
	s.f.T.Helper()
	s.Log.Add(UsageLine("msg_"+rand.Text(), time.Now(), a.Model, a.Tokens))
	s.total, s.answers = s.total+a.Dollars, s.answers+1
	s.ShowStatus(a)
}

// UsageLine is the line of an answer.
func UsageLine(id string, at time.Time, model fleet.Model, t fleet.Tokens) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"id":%q,"model":%q,"content":[],"usage":%s}}`+"\n",
		at.Format(time.RFC3339Nano), id, cmp.Or(model, "claude-sonnet-4-5"), usageJSON(t))
}

func usageJSON(t fleet.Tokens) string {
	return fmt.Sprintf(`{"input_tokens":%d,"output_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d}`, t.Input, t.Output, t.CacheRead, t.CacheWrite)
}

// ShowStatus runs the status line with an answer's context and allowances, and returns what that prints.
func (s *Spender) ShowStatus(a Answer) string {
	s.f.T.Helper()
	var limits []string
	for name, allowance := range map[string]fleet.Allowance{"five_hour": a.FiveHour, "seven_day": a.Weekly} {
		if !allowance.Resets.IsZero() {
			limits = append(limits, fmt.Sprintf(`%q:{"used_percentage":%v,"resets_at":%d}`, name, allowance.UsedPercent, allowance.Resets.Unix()))
		}
	}
	return s.hook("_status", fmt.Sprintf(
		`{"session_id":%q,"cost":{"total_cost_usd":%v,"total_api_duration_ms":%d},"context_window":{"used_percentage":%v,"current_usage":%s},"rate_limits":{%s}}`,
		s.conversation(), float64(s.total), s.answers, a.ContextPercent, usageJSON(a.Tokens), strings.Join(limits, ",")))
}

func (s *Spender) hook(verb, input string) string {
	s.f.T.Helper()
	command := s.f.Command(verb, string(s.desk))
	command.Stdin = strings.NewReader(input)
	out, err := command.Output()
	if err != nil {
		s.f.T.Fatal(err)
	}
	return string(out)
}

// launch is what the puppet's own environment says.
func (s *Spender) launch() fleet.LaunchID {
	file := filepath.Join(s.f.Dir, "launch-"+rand.Text())
	s.Do(fmt.Sprintf(`echo "$%s" >'%s'`, agent.LaunchVariable, file))
	var launch []byte
	sandbox.Eventually(s.f.T, func() error {
		if launch, _ = os.ReadFile(file); len(launch) == 0 {
			return errors.New("the spender has not started")
		}
		return nil
	})
	return fleet.LaunchID(bytes.TrimSpace(launch))
}
