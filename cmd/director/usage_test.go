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
		out := f.Run(strings.Fields(command)...)
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).MatchString(out) {
				t.Errorf("%s lacks %s:\n%s", command, pattern, out)
			}
		}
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
