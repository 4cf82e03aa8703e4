//go:build agents

package agenttest

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
	"director/internal/usage/prices"
)

// awaitBilled waits until a session's usage is what the stub billed in the turns with the cues.
func (r *rig) awaitBilled(ref string, a Agent, cues ...string) (used api.Consumption) {
	r.t.Helper()
	sandbox.Eventually(r.t, func() error {
		want := r.stub.Billed(cues...)
		if !a.has(cacheWrites) {
			want.Input, want.CacheWrite = want.Input+want.CacheWrite, 0
		}
		var cost, aside fleet.Dollars
		priced := true
		for _, bill := range r.stub.Bills() {
			if !a.has(cacheWrites) {
				bill.Input, bill.CacheWrite = bill.Input+bill.CacheWrite, 0
			}
			one, known := prices.Table{}.Cost(fleet.Model(bill.Model), bill.Tokens)
			if bill.Side && a == Claude {
				aside += one
			} else if !bill.Side && slices.Contains(cues, bill.Cue) {
				cost, priced = cost+one, priced && known
			}
		}
		used = r.Session(ref).Usage
		// Agents' own prices are the table's, for a model that both know. Claude Code's sum has its side requests too.
		over := used.CostUSD.Value - cost
		rightCost := !used.Unpriced && over > -1e-6 && over < aside+1e-6
		if !priced {
			hasOwn := slices.Contains([]Agent{Claude, OpenCode, Pi}, a)
			rightCost = used.Unpriced != hasOwn && (!hasOwn || over > 0)
		}
		if used.Usage().Tokens != want || used.CacheWriteTokens.Known != a.has(cacheWrites) || !rightCost {
			return fmt.Errorf("%s has used %+v at $%v, and was billed %+v at $%v in %v of %+v", ref, used, float64(used.CostUSD.Value), want, float64(cost), cues, r.stub.Bills())
		}
		return nil
	})
	return used
}

func (r *rig) agreesWithCcusage(a Agent, want fleet.Tokens) {
	if !slices.Contains([]Agent{Claude, Codex, Gemini, OpenCode}, a) {
		return
	}
	command := exec.Command(filepath.Join(ccusage.bin(os.Getenv(cacheVariable)), "ccusage"), string(a.Name), "session", "--offline", "--json")
	command.Env = r.Env
	out, err := command.Output()
	must(r.t, err)
	total := func(name string) int64 { return gjson.GetBytes(out, "totals."+name+"Tokens").Int() }
	got := fleet.Tokens{Input: total("input"), CacheRead: total("cacheRead"), CacheWrite: total("cacheCreation")}
	// For Gemini CLI, only its total has the reasoning.
	got.Output = total("total") - got.Input - got.CacheRead - got.CacheWrite
	if got != want {
		r.t.Errorf("ccusage counts %+v, and Director %+v", got, want)
	}
}

// countsTheFork goes on with a fork that has been restarted: through the daemon's death, a sub-agent and /clear.
func (r *rig) countsTheFork(a Agent) {
	twig := r.Await("twig", func(s api.Session) bool { return s.Settled && s.Detail == "Once more." })
	cues := []string{"OTHER_WAY", "ONCE_MORE"}
	if used := r.awaitBilled("twig", a, cues...); !used.ContextPercent.Known || used.ContextPercent.Value > 5 {
		r.t.Errorf("a few thousand tokens fill %+v of the context", used.ContextPercent)
	}
	terminal, err := api.FindTerminal.Call(r.t.Context(), r.Client(), api.SessionRef{Session: "twig"})
	must(r.t, err)
	s := &session{rig: r, agent: a, id: twig.ID, terminal: terminal}

	gate := modelstub.NewGate()
	s.prompt(r.stub.On("UNWATCHED", modelstub.Say("Nobody saw.").After(gate)))
	s.sent("UNWATCHED")
	s.AwaitState("twig", working)
	r.KillDaemon()
	gate.Open()
	s.showsWithNoDaemon("Nobody saw.")
	cues = append(cues, "UNWATCHED")
	r.awaitBilled("twig", a, cues...)

	last := "Nobody saw."
	if a != Pi {
		// Gemini CLI's sub-agent is asked again, with no cue, and so is Claude Code once its own has finished.
		cues, last = append(cues, "HAND_DOWN", "LEGWORK", ""), s.delegates()
	}

	s.clear(last)
	s.prompt(r.stub.On("CLEAN_SLATE", modelstub.Say("From the top.")))
	r.Await("twig", func(s api.Session) bool { return s.Settled && s.Detail == "From the top." })
	r.awaitBilled("twig", a, append(cues, "CLEAN_SLATE")...)
}

// delegates has a turn with a sub-agent, which is counted before the turn ends. It returns the answer.
func (s *session) delegates() string {
	legwork, answer := modelstub.NewGate(), modelstub.NewGate()
	s.stub.On("LEGWORK", modelstub.Say("Found it.").After(legwork))
	before := s.Session(s.ref()).Usage.OutputTokens.Value
	s.prompt(s.stub.On("HAND_DOWN", modelstub.Delegate("LEGWORK"), modelstub.Say("Handed down.").After(answer)))
	s.Await(s.ref(), func(now api.Session) bool {
		if now.State == blocked {
			s.Try("session", "answer", s.ref(), "1")
		}
		// These two go on beside their sub-agents, whose news must not get into the request.
		wentOn := len(s.stub.Requests("HAND_DOWN")) > 1
		if wentOn || s.agent != Claude && s.agent != Codex {
			legwork.Open()
		}
		found := s.stub.Billed("LEGWORK").Output
		return wentOn && found > 0 && now.Usage.OutputTokens.Value >= before+s.stub.Billed("HAND_DOWN").Output+found
	})
	answer.Open()
	s.showsWithNoDaemon("Handed down.")
	s.Await(s.ref(), func(now api.Session) bool {
		return now.Settled && (s.agent != Claude || len(s.stub.Requests("")) > 0 && now.Detail != "Handed down.")
	})
	return "Handed down."
}

// showsWithNoDaemon asks tmux, since a command would start one.
func (s *session) showsWithNoDaemon(words string) {
	s.t.Helper()
	sandbox.Eventually(s.t, func() error {
		if screen := s.tmux("capture-pane", "-p"); !strings.Contains(screen, words) {
			return fmt.Errorf("the screen is\n%s", screen)
		}
		return nil
	})
}

func TestASubscriptionsAllowancesAreRead(t *testing.T) {
	t.Parallel()
	r := newRigFor(t, Account{Subscribed: true})
	now := time.Now().UTC().Truncate(time.Second)
	fiveHour, weekly := fleet.Allowance{UsedPercent: 42, Resets: now.Add(time.Hour)}, fleet.Allowance{UsedPercent: 17, Resets: now.Add(50 * time.Hour)}
	r.stub.Allow(fiveHour, weekly)
	for _, a := range []Agent{Claude, Codex} {
		s := r.spawn(a, "--prompt", r.stub.On("ASK_"+string(a.Name), modelstub.Say("Answered.")))
		r.Await(s.ref(), func(got api.Session) bool { return got.Usage.Estimate })
		r.awaitBilled(s.ref(), a, "ASK_"+string(a.Name))
	}
	accounts := sandbox.JSON[api.Spending](r.Fleet, "usage").Accounts
	for _, a := range accounts {
		if a.Name != string(a.Agent) || *a.FiveHour != (api.Allowance{UsedPercent: 42, ResetsAt: fiveHour.Resets}) || *a.Weekly != (api.Allowance{UsedPercent: 17, ResetsAt: weekly.Resets}) {
			t.Errorf("%s has %+v and %+v", a.Name, a.FiveHour, a.Weekly)
		}
	}
	if len(accounts) != 2 {
		t.Errorf("the accounts are %+v", accounts)
	}
}

func TestAProjectsStatusLineShowsOnceItsFolderIsTrusted(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	dir, ran := filepath.Join(r.Dir, "unknown"), filepath.Join(r.Dir, "ran")
	r.Write(filepath.Join(dir, ".claude", "settings.json"),
		fmt.Sprintf(`{"statusLine": {"type": "command", "command": "touch %s; grep -q session_id && echo my own line"}}`, ran))
	r.Spawn(dir, "--agent", "claude", "--name", "a", "--model", "claude-haiku-4-5", "--prompt", r.stub.On("TRUSTED_NOW", modelstub.Say("Answered.")))
	r.AwaitState("a", blocked)
	// An answer waits until the dialog is a second old, and one that fits no option leaves it open.
	r.Try("session", "answer", "a", "perhaps")
	if _, err := os.Stat(ran); err == nil {
		t.Error("the project's command has run before its folder is trusted")
	}
	r.Run("session", "answer", "a", "Yes")
	r.AwaitScreen("a", "my own line")
	r.Await("a", func(s api.Session) bool { return s.Settled && s.Detail == "Answered." })
	r.awaitBilled("a", Claude, "TRUSTED_NOW")
	r.Run("session", "prompt", "a", "/compact")
	r.AwaitScreen("a", "Compacted")
	r.awaitBilled("a", Claude, "TRUSTED_NOW", "")

	// Its own sum is of all that it has asked, for titles too.
	r.Await("a", func(s api.Session) bool {
		var all fleet.Dollars
		for _, bill := range r.stub.Bills() {
			cost, _ := prices.Table{}.Cost(fleet.Model(bill.Model), bill.Tokens)
			all += cost
		}
		return math.Abs(float64(s.Usage.CostUSD.Value-all)) < 1e-6
	})
}

// Claude Code has no status line of Director's there, and the others do not say which conversation they are in.
func TestAnAgentInAShellIsCounted(t *testing.T) {
	eachOf(t, []Agent{Claude, Codex, OpenCode, Pi}, func(r *rig, a Agent) {
		s := r.spawn(Agent{Name: agent.Shell})
		// With a setting Codex starts no shared server, which would outlast the test.
		s.prompt(string(a.Name) + map[Agent]string{Claude: " --model claude-haiku-4-5", Codex: " -c analytics.enabled=false"}[a])
		s.prompt(r.stub.On("AS_A_GUEST", modelstub.Say("Answered.")))
		s.sent("AS_A_GUEST")
		r.awaitBilled(s.ref(), a, "AS_A_GUEST")
	})
}
