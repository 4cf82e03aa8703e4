package daemon_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

func inputOf(n int64) fleet.Tokens { return fleet.Tokens{Input: n} }

func awaitSpent(f *sandbox.Fleet, input int64, cost fleet.Dollars) {
	f.T.Helper()
	f.Await("a", func(s api.Session) bool { return s.Usage.InputTokens.Value == input && s.Usage.CostUSD.Value == cost })
}

func spentOn(f *sandbox.Fleet, mission string) string {
	used := sandbox.JSON[api.Mission](f, "mission", "show", mission).Usage
	return fmt.Sprint(used.InputTokens.Value, " ", float64(used.CostUSD.Value))
}

func TestEachTokenAndDollarCountsOnceThroughRestartsAndClears(t *testing.T) {
	f := newFleet(t)
	s := standin.NewSpender(f, "a")
	s.Become(fleet.Working)
	s.Become(fleet.Waiting)
	if used := f.Session("a").Usage; used != (api.Consumption{}) {
		t.Errorf("before any answer the usage is %+v", used)
	}
	s.Spend(standin.Answer{Tokens: inputOf(1), Dollars: 0.5, ContextPercent: 12})

	f.KillDaemon()
	s.SpendUnseen(standin.Answer{Tokens: inputOf(20), Dollars: 2})
	awaitSpent(f, 21, 2.5)

	f.Run("session", "restart", "a")
	s.Begin(conversationOf(f, "a"), "resume")
	s.SpendUnseen(standin.Answer{Tokens: inputOf(300), Dollars: 10})
	s.Begin("cleared", "clear")
	s.SpendUnseen(standin.Answer{Tokens: inputOf(4000), Dollars: 100})
	awaitSpent(f, 4321, 112.5)

	// While the session has ended, its conversation is not its own.
	f.Run("session", "stop", "a")
	f.KillDaemon()
	s.Log.Add(standin.UsageLine("outside", time.Now(), "", inputOf(9)))
	f.Run("session", "restart", "a")
	s.Begin("cleared", "resume")
	s.SpendUnseen(standin.Answer{Tokens: inputOf(50000), Dollars: 1000})
	awaitSpent(f, 54321, 1112.5)
}

func TestAMissionKeepsWhatWasSpentJustBeforeAMoveOrARemoval(t *testing.T) {
	f := newFleet(t)
	f.Run("mission", "create", "first", "--why", "one")
	f.Run("mission", "create", "second", "--why", "two")
	s := standin.NewSpender(f, "a", "--mission", "first")
	s.SpendUnseen(standin.Answer{Tokens: inputOf(1), Dollars: 1})
	f.Run("mission", "attach", "a", "second")
	s.SpendUnseen(standin.Answer{Tokens: inputOf(20), Dollars: 20})
	f.Run("session", "stop", "a")
	f.Run("session", "remove", "a")
	equal(t, spentOn(f, "first"), "1 1")
	equal(t, spentOn(f, "second"), "20 20")
}

func TestAnAllowanceMakesDollarsAnEstimateAndAnUnknownModelHasNoPrice(t *testing.T) {
	f := newFleet(t)
	resets := time.Now().Add(time.Hour).Truncate(time.Second)
	standin.NewSpender(f, "a").Spend(standin.Answer{Dollars: 1, FiveHour: fleet.Allowance{UsedPercent: 42, Resets: resets}})
	equal(t, f.Session("a").Usage.Estimate, true)
	accounts := sandbox.JSON[api.Spending](f, "usage").Accounts
	if len(accounts) != 1 || accounts[0].Name != "claude" || accounts[0].Weekly != nil || accounts[0].FiveHour.UsedPercent != 42 || !accounts[0].FiveHour.ResetsAt.Equal(resets) {
		t.Errorf("the accounts are %+v", accounts)
	}
	used := standin.NewSpender(f, "b").Spend(standin.Answer{Model: "home-made", ContextPercent: 3}).Usage
	if used.CostUSD.Known || !used.Unpriced || used.Estimate {
		t.Errorf("an unknown model's usage is %+v", used)
	}
}

func TestTheStatusLineRunsTheNearestOfTheUsersOwn(t *testing.T) {
	f := newFleet(t)
	repository, project := f.Repository("it's a project"), filepath.Join(f.Dir, "worktree")
	f.Git(repository, "worktree", "add", "--detach", project)
	s := standin.NewSpender(f, "a", project)
	equal(t, s.ShowStatus(standin.Answer{}), "")
	for _, file := range []string{f.Dir + "/.claude/settings.json", project + "/.claude/settings.json", repository + "/.claude/settings.local.json"} {
		f.Write(file, fmt.Sprintf(`{"statusLine": {"type": "command", "command": "echo %d; cat"}}`, len(file)))
		if got := s.ShowStatus(standin.Answer{}); !strings.HasPrefix(got, fmt.Sprint(len(file), "\n", `{"session_id":`)) {
			t.Errorf("with %s it prints %q", file, got)
		}
	}
}

func TestSubAgentsCountAndWhatIsLoggedAgainOrCopiedDoesNot(t *testing.T) {
	f := newFleet(t)
	s := standin.NewSpender(f, "a")
	// As in a fork, the log begins with another conversation's past.
	s.Log.Add(standin.UsageLine("inherited", time.Now().Add(-time.Minute), "", inputOf(9000)))
	var own strings.Builder
	for i := range 20 {
		own.WriteString(standin.UsageLine(fmt.Sprint("own", i), time.Now().Add(time.Duration(i)*time.Microsecond), "", inputOf(1)))
	}
	s.Log.Add(own.String()).Add(standin.UsageLine("own19", time.Now(), "", inputOf(2)))
	s.SpendUnseen(standin.Answer{Dollars: 1})
	awaitSpent(f, 21, 1)

	f.KillDaemon()
	f.Write(strings.TrimSuffix(s.Log.Path, ".jsonl")+"/subagents/workflows/agent-1.jsonl", own.String()+standin.UsageLine("sub", time.Now(), "", inputOf(300)))
	f.Write(s.Log.Path, own.String())
	s.SpendUnseen(standin.Answer{Tokens: inputOf(4000), Dollars: 1})
	awaitSpent(f, 4321, 2)

	// An answer can be logged before its output has been counted.
	s.Log.Add(standin.UsageLine("early", time.Now(), "", fleet.Tokens{Input: 7, Output: 1}))
	s.ShowStatus(standin.Answer{Tokens: fleet.Tokens{Input: 7, Output: 500}})
	f.Await("a", func(s api.Session) bool { return s.Usage.OutputTokens.Value == 500 })
}
