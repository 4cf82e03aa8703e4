package main

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
	"director/store"
)

// withSpending is a fleet whose database has what two removed sessions of one name spent.
func withSpending(t *testing.T) *sandbox.Fleet {
	f, now := sandbox.New(t), time.Now()
	if err := f.Home.Make(); err != nil {
		t.Fatal(err)
	}
	db, stored, err := store.Open(f.Home.Database())
	if err != nil {
		t.Fatal(err)
	}
	past := stored.Clone()
	err = past.CreateMission("m", "Billing", "", "", now)
	past.SetBudget("m", 25)
	past.Sessions["one"] = &fleet.Session{ID: "one", Name: "api", Mission: "m"}
	past.Sessions["two"] = &fleet.Session{ID: "two", Name: "api"}
	past.Spend("one", fleet.Charge{At: now.Add(-5 * time.Hour), Agent: "claude", Model: "opus", Usage: fleet.Usage{
		Tokens: fleet.Tokens{Input: 1200, Output: 300, CacheRead: 2_500_000, CacheWrite: 40_000}, Cost: 9.1, Priced: true, Estimate: true,
	}}, now)
	past.Spend("two", fleet.Charge{At: now, Agent: "codex", Model: "local-1.5", Usage: fleet.Usage{Tokens: fleet.Tokens{Input: 800, Output: 5}, Unpriced: true}}, now)
	past.SetAccount("one", "claude", fleet.Account{Agent: "claude", Seen: now, FiveHour: fleet.Allowance{UsedPercent: 61, Resets: now.Add(4 * time.Hour).UTC()}}, now)
	clear(past.Sessions)
	if err := errors.Join(err, db.Save(past), db.Close()); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestUsageSaysWhatWasSpent(t *testing.T) {
	t.Parallel()
	f := withSpending(t)
	for command, patterns := range map[string][]string{
		"usage": {
			`api \(one\) +1.2k +300 +2.5M +40k +~\$9.10\n`, `api \(two\) +800 +5 +0 +0 +no price\n`, `Total +2k +305 +2.5M +40k +~\$9.10\+\n`,
			`an estimate at API prices`, `no price for local-1.5`, `\[usage.prices."local-1.5"\]`, `claude +61% used, resets .*\d\d:\d\d +unknown`,
		},
		"usage --by Mission":          {`Billing .*\n\(no mission\) `},
		"usage --by agent --since 1h": {`^Since .*\nAGENT.*\ncodex .*\nTotal .* no price\n`},
		"mission list":                {`Billing .* ~\$9.10 of \$25\n`},
		"mission show billing":        {`Spent: ~\$9.10 of \$25, an estimate at API prices \(tokens: 1.2k in, 300 out`},
	} {
		wantLines(t, f.Run(strings.Fields(command)...), patterns...)
	}
	r := sandbox.JSON[api.UsageReport](f, "usage", "--by", "model")
	if len(r.Rows) != 2 || r.Rows[0].Name != "opus" || r.Rows[1].Usage.CostUSD.Known || r.Total.CostUSD.Value != 9.1 || !r.Total.Unpriced || len(r.Hours) != 2 {
		t.Errorf("got %+v", r)
	}
}

func TestUsageWithNothingSpentAndWithBadInput(t *testing.T) {
	t.Parallel()
	f := sandbox.New(t)
	if out := f.Run("usage"); out != "Nothing has been spent.\n" {
		t.Errorf("got %q", out)
	}
	if out := f.Run("usage", "--json"); !strings.Contains(out, `"rows": []`) || !strings.Contains(out, `"cost_usd": null`) {
		t.Errorf("got %s", out)
	}
	for flag, words := range map[string]string{"--by=week": "use session, mission, agent, model or day", "--since=2999-01-01": "a time in the past"} {
		if r := f.Try("usage", flag); r.Status != 2 || !strings.Contains(r.Stderr, words) {
			t.Errorf("%s gives %+v", flag, r)
		}
	}
	f.Configure("[usage.prices.local]\ninput = 1")
	f.Refused("input and output are both needed", "usage")
}

func TestUsageFollowsAnAgentFromMissionToMissionAndPastItsRemoval(t *testing.T) {
	t.Parallel()
	f := sandbox.New(t)
	f.Configure("[usage.prices.local]\ninput = 1000\noutput = 2000")
	f.Run("mission", "create", "Billing")
	f.Run("mission", "create", "Search")
	s := standin.NewSpender(f, "api", "--mission", "Billing")
	s.Spend(standin.Answer{Tokens: fleet.Tokens{Input: 1000, Output: 200}, Dollars: 1.5, ContextPercent: 42})
	wantLines(t, f.Run("session", "show", "api"), `usage +\$1.50 \(tokens: 1k in, 200 out`, `context +42% full`)
	f.Run("mission", "attach", "api", "Search")
	s.Spend(standin.Answer{Tokens: fleet.Tokens{Input: 30, Output: 4}, Dollars: 0.25})
	standin.NewSpender(f, "own").Spend(standin.Answer{Model: "local", Tokens: fleet.Tokens{Input: 100, Output: 1}})
	f.Run("session", "stop", "api")
	f.Run("session", "remove", "api")
	f.Run("mission", "complete", "Billing")
	f.KillDaemon()

	wantLines(t, f.Run("usage"), `api +1k +204 +0 +0 +\$1.75\n`, `own +100 +1 +0 +0 +\$0.10\n`, `Total .* \$1.85\n`)
	wantLines(t, f.Run("usage", "--by", "mission"), `Billing +1k +200 .* \$1.50\n`, `Search +30 +4 .* \$0.25\n`)
	wantLines(t, f.Run("usage", "--by", "model"), `claude-sonnet-4-5 .* \$1.75\nlocal .* \$0.10\nTotal`)
	wantLines(t, f.Run("digest", "--since", "1h"), `Billing +mission complete, \$1.50`)
}

func wantLines(t *testing.T, out string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(out) {
			t.Errorf("%s is not in:\n%s", pattern, out)
		}
	}
}
