package fleet_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"director/fleet"
	"director/internal/api"
)

const day = 24 * time.Hour

// charged is a usage whose sums are exact in binary.
func charged(n int64) fleet.Usage {
	return fleet.Usage{Tokens: fleet.Tokens{Input: n, Output: 2 * n, CacheRead: 3 * n, CacheWrite: 4 * n}, Cost: fleet.Dollars(n) / 4, Priced: true}
}

func (c crew) charge(id fleet.SessionID, n int64, at time.Time) {
	c.Spend(id, fleet.Charge{At: at, Agent: "claude", Model: "opus", Usage: charged(n)}, at)
}

// wantRows compares the names and input tokens of a report's rows.
func (c crew) wantRows(by api.Grouping, since time.Time, want string) {
	c.t.Helper()
	var got strings.Builder
	for _, row := range api.UsageReportOf(c.Fleet, api.UsageRequest{By: by, Since: since}, noon).Rows {
		fmt.Fprintf(&got, "[%s %d]", row.Name, row.Usage.InputTokens.Value)
	}
	if got.String() != want {
		c.t.Fatalf("by %s: got %s, want %s", by, &got, want)
	}
}

func TestMovingOrRemovingASessionTakesNothingFromThePast(t *testing.T) {
	c := newCrew(t)
	c.must(c.CreateMission("m", "Billing", "", "", noon))
	c.must(c.CreateMission("n", "Search", "", "", noon))
	c.spawn(fleet.Spawn{ID: "a", Mission: "m"})
	c.spawn(fleet.Spawn{ID: "b"})
	c.charge("a", 4, noon)
	c.must(c.Attach("a", "n", noon))
	c.charge("a", 2, noon)
	c.charge("b", 1, noon)
	c.must(c.Rename("b", "renamed"))
	c.become("a", fleet.Exited)
	c.must(c.Remove("a"))
	c.must(c.MoveMission("m", fleet.Removed, "", noon))
	c.wantRows(api.ByMission, time.Time{}, "[Billing 4][Search 2][ 1]")
	c.wantRows(api.BySession, time.Time{}, "[a 6][renamed 1]")
	if got := c.Missions["m"].Usage; got != charged(4) {
		t.Fatalf("the mission has %+v", got)
	}
}

func TestAChargeCountsAtItsOwnTime(t *testing.T) {
	c := newCrew(t).team("a")
	for n, at := range map[int64]time.Time{1: noon.Add(-day), 2: noon.Add(-100 * day), 4: {}, 8: noon.Add(day), 16: noon.Add(-time.Second)} {
		c.Spend("a", fleet.Charge{At: at, Usage: charged(n)}, noon)
	}
	c.wantRows(api.ByDay, time.Time{}, "[2025-11-22 2][2026-03-01 1][2026-03-02 28]")
	c.wantRows(api.BySession, noon, "[a 12]")
	c.wantRows(api.BySession, noon.Add(time.Second), "")
	if total, ends := c.LatestSpending(time.UTC); total != charged(28) || !ends.Equal(noon.Add(12*time.Hour)) {
		t.Fatalf("today has %+v until %v", total, ends)
	}
}

func TestAReportSaysWhereItBeganInAFoldedDay(t *testing.T) {
	c := newCrew(t).team("a")
	c.charge("a", 1, noon)
	c.charge("a", 2, noon.Add(2*time.Hour))
	c.charge("a", 4, noon.Add(10*day))
	c.wantRows(api.BySession, noon.Add(time.Hour), "[a 7]")
	if got := c.SpentSince(noon.Add(time.Hour)).Since; !got.Equal(noon.Add(-12 * time.Hour)) {
		t.Fatalf("it began at %v", got)
	}
	c.wantRows(api.BySession, noon.Add(3*time.Hour), "[a 4]")
}

func TestTheDigestSaysWhatAMissionSpentMeanwhile(t *testing.T) {
	c := newCrew(t)
	c.must(c.CreateMission("m", "Billing", "", "", noon))
	c.spawn(fleet.Spawn{ID: "a", Mission: "m"})
	c.charge("a", 100, noon)
	c.charge("a", 26, noon.Add(2*time.Second))
	c.must(c.MoveMission("m", fleet.Complete, "", noon.Add(time.Hour)))
	if done := c.Digest(noon.Add(time.Second)).Done; len(done) != 1 || done[0].Text != "mission complete, $6.50" {
		t.Fatalf("got %+v", done)
	}
}

// The zones have half hours, and summer times that skip midnight or repeat an hour.
func TestEveryGroupingHasTheSameTotal(t *testing.T) {
	for seed, name := range []string{"UTC", "Asia/Kolkata", "America/Santiago", "America/Havana", "Europe/Berlin"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			zone, err := time.LoadLocation(name)
			if err != nil {
				t.Fatal(err)
			}
			c, random := newCrew(t), rand.New(rand.NewPCG(uint64(seed), 15))
			c.must(c.CreateMission("m", "Billing", "", "", noon))
			c.team("0", "1", "2").spawn(fleet.Spawn{ID: "3", Mission: "m"})
			span := func() time.Duration {
				return time.Duration(random.Int64N(int64([]time.Duration{time.Second, time.Hour, 3 * day, 90 * day}[random.IntN(4)])))
			}
			now, charges := noon.In(zone), []fleet.Charge(nil)
			for range 100 {
				now = now.Add(span() / 3)
				before := c.Clone()
				stored, _ := json.Marshal(before.Spending)
				for range random.IntN(60) {
					now = now.Add(time.Millisecond)
					charge := fleet.Charge{At: now, Agent: fleet.AgentName(fmt.Sprint("a", random.IntN(2))), Model: fleet.Model(fmt.Sprint("m", random.IntN(2))), Usage: charged(1 + random.Int64N(99))}
					if random.IntN(10) == 0 {
						charge.At = now.Add(-span())
					}
					c.Spend(fleet.SessionID(fmt.Sprint(random.IntN(4))), charge, now)
					charges = append(charges, charge)
				}
				if again, _ := json.Marshal(before.Spending); string(again) != string(stored) {
					t.Fatal("a record was modified")
				}
				c.checkReports(charges, now.Add(-span()), now)
			}
			c.checkReports(charges, time.Time{}, now)
		})
	}
}

func (c crew) checkReports(charges []fleet.Charge, since, now time.Time) {
	report := api.UsageReportOf(c.Fleet, api.UsageRequest{By: api.ByDay, Since: since}, now)
	// early is what the docs allow.
	early := time.Hour
	if now.Sub(since) < time.Hour {
		early = time.Minute
	}
	var least, most, hours fleet.Usage
	wantDays, days := map[string]fleet.Usage{}, map[string]fleet.Usage{}
	for _, charge := range charges {
		if !charge.At.Before(since) {
			least = least.Plus(charge.Usage)
		}
		if !charge.At.Before(report.Since.Add(-early)) {
			most = most.Plus(charge.Usage)
		}
		date := charge.At.Format(time.DateOnly)
		wantDays[date] = wantDays[date].Plus(charge.Usage)
	}
	total := report.Total.Usage()
	if total.Input < least.Input || total.Input > most.Input || now.Sub(since) < 47*time.Hour && since.Sub(report.Since.Time) > time.Second {
		c.t.Fatalf("at %v, since %v (%v): %d tokens, want %d to %d", now, since, report.Since, total.Input, least.Input, most.Input)
	}
	for _, hour := range report.Hours {
		hours = hours.Plus(hour.Usage.Usage())
	}
	for _, row := range report.Rows {
		days[row.Name] = row.Usage.Usage()
	}
	if since.IsZero() && !reflect.DeepEqual(days, wantDays) {
		c.t.Fatalf("the days are %v, want %v", days, wantDays)
	}
	for _, by := range api.Groupings {
		var sum fleet.Usage
		for _, row := range api.UsageReportOf(c.Fleet, api.UsageRequest{By: by, Since: since}, now).Rows {
			sum = sum.Plus(row.Usage.Usage())
		}
		if sum != total || hours != total {
			c.t.Fatalf("the rows by %s add up to %+v and the hours to %+v, want %+v", by, sum, hours, total)
		}
	}
}

func TestManyRemovedSessionsAreAddedUpAsOne(t *testing.T) {
	c := newCrew(t)
	for i := range 1100 {
		id := fleet.SessionID(fmt.Sprint(i))
		c.Sessions[id] = &fleet.Session{ID: id, Name: "brief"}
		c.charge(id, 1, noon)
		delete(c.Sessions, id)
	}
	c.team("last").charge("last", 1, noon.Add(10*day))
	report := api.UsageReportOf(c.Fleet, api.UsageRequest{By: api.BySession}, noon)
	if first := report.Rows[0]; len(report.Rows) != 1002 || first.ID != "" || first.Usage.Usage() != charged(100) || report.Total.Usage() != charged(1101) {
		t.Fatalf("%d rows, the first %+v, in all %+v", len(report.Rows), first, report.Total)
	}
}

func TestTheRecordsOfAYearAreFew(t *testing.T) {
	c, _ := aYearOfSpending(t, 1)
	if len(c.Spending) > 120+72+63+12 {
		t.Fatalf("there are %d", len(c.Spending))
	}
}

// aYearOfSpending has each session spend all year round, and every minute of the last three hours.
func aYearOfSpending(t testing.TB, sessions int) (crew, time.Time) {
	c, now, end := newCrew(t), noon, noon.Add(365*day)
	for i := range sessions {
		c.spawn(fleet.Spawn{ID: fleet.SessionID(fmt.Sprintf("sess%04d", i))})
	}
	for now.Before(end) {
		if now = now.Add(time.Minute); end.Sub(now) > 3*time.Hour {
			now = now.Add(59 * time.Minute)
		}
		for id := range c.Sessions {
			c.charge(id, 12345, now)
		}
	}
	return c, now
}

func BenchmarkSpending(b *testing.B) {
	c, now := aYearOfSpending(b, 200)
	b.Run("charge", func(b *testing.B) {
		var written int
		for b.Loop() {
			next := crew{c.Clone(), b}
			next.charge("sess0100", 1, now)
			for id, record := range next.Spending {
				if record != c.Spending[id] {
					value, _ := json.Marshal(record)
					written = len(value)
				}
			}
		}
		stored, _ := json.Marshal(c.Spending)
		b.ReportMetric(float64(written)/1e3, "kB-written")
		b.ReportMetric(float64(len(stored))/1e6, "MB-stored")
		b.ReportMetric(float64(len(c.Spending)), "records")
	})
	b.Run("today", func(b *testing.B) {
		for b.Loop() {
			c.LatestSpending(time.UTC)
		}
	})
	b.Run("report", func(b *testing.B) {
		for b.Loop() {
			api.UsageReportOf(c.Fleet, api.UsageRequest{By: api.BySession}, now)
		}
	})
}

func TestUsageInWords(t *testing.T) {
	for want, u := range map[string]fleet.Usage{
		"": {}, "no price": {Unpriced: true, Estimate: true}, "$0.00": {Priced: true}, "$0.0042": {Cost: 0.00421, Priced: true},
		"~$1.20": {Cost: 1.2, Priced: true, Estimate: true}, "$1.20+": {Cost: 1.2, Priced: true, Unpriced: true},
	} {
		if got := u.CostWords(); got != want {
			t.Errorf("%+v is %q, want %q", u, got, want)
		}
	}
	for n, want := range map[int64]string{0: "0", 7: "7", 999: "999", 1000: "1k", 1249: "1.2k", 9999: "10k", 999_499: "999k", 999_500: "1M", 5_600_000_000: "5.6B"} {
		if got := fleet.TokenWords(n); got != want {
			t.Errorf("%d is %q, want %q", n, got, want)
		}
	}
}
