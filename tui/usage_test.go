package tui

import (
	"slices"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
)

func TestFiguresAppearAsWidthAllows(t *testing.T) {
	r := billing(t, railAlone).resize(100, 24).lacks("$", "%")
	r.withSpending().sees("invoice api working gpt-5.1-codex 12% $1.85", "opus 31% $3.40", "sonnet ▲84% $2.10", "haiku 5% $1.10", "$9.10 of $25", "$14.20 today 5h ━━━── 61%")
	design, _ := r.find("$3.40")
	if schema, _ := r.find("$1.75"); schema != design {
		t.Errorf("the costs are not in one column:\n%s", r.text())
	}
	r.resize(56, 24).sees("working 12% $1.85").lacks("opus")
	r.resize(49, 24).sees("working $1.85", "fixtures ▲84%").lacks("12%")
	r.resize(30, 24).sees("fixtures ▲84%", "invoice api", "retry logic budget").lacks("$1.85")
}

func TestCostsSayWhatTheyLack(t *testing.T) {
	r := billing(t).resize(170, 30)
	estimate := costing(2)
	estimate.Estimate = true
	r.spend("design", "claude-opus-4-5", 0, estimate)
	r.spend("schema", "ollama/qwen", 0, unpriced)
	r.spend("triage", "free", 0, fleet.Usage{Tokens: fleet.Tokens{Input: 5}, Priced: true})
	r.apply().sees("qwen no price", "opus ~$2.00", "~$2.00+ today").lacks("$0", "0%")
	r.hit("g").sees("8.9k in, 18k out, 1.4M cache read, 60k cache write", "an estimate at API prices", "leaves out a model that has no price")
	r.hit("j", "i").sees("claude-opus-4-5", "~ is an estimate at API prices")
}

func TestTheHeaderAddsUpTheHostsUntilMidnight(t *testing.T) {
	now := noon
	r := billing(t, func(_ *Options, env *environment) { env.now = func() time.Time { return now } }).withSpending().resize(200, 24)
	far := farHost("indexer", api.Connected)
	far.Snapshot.Spending = api.Spending{
		Day: api.ConsumptionOf(costing(1)), DayEnds: api.NullTime{Time: noon.Add(time.Hour)},
		Accounts: []api.Account{{Name: "codex", Weekly: &api.Allowance{UsedPercent: 90, ResetsAt: noon.Add(time.Hour)}}},
	}
	r.deliver(hostsMsg{far}).sees("$15.20 today week ━━━━━ 90%")
	now = noon.Add(2 * time.Hour)
	r.publish().sees("$14.20 today 5h")
	now = noon.AddDate(0, 0, 4)
	r.publish().lacks("today", "5h ━", "week")
}

func TestAPausedRowSaysByWhatAndOffersAWayOut(t *testing.T) {
	r := billing(t).withSpending().resize(200, 30)
	r.fleet.Policy.ReservePercent = 50
	r.fleet.SetAccount("fixtures", "claude", fleet.Account{}, noon)
	r.apply().outline.show("retry logic")
	r.publish().sees("retry logic paused by its budget", "$ raises the budget", "$ raise budget", "$5.10 of $5")
	r.outline.show("fixtures")
	r.publish().sees("paused until 15:20 by the reserve", "H goes on with another agent", "H other agent")
	r.resize(30, 24).sees("fixtures ▲84% 15:20", "H other agent")
}

func TestTheMapListsTheLatestDecisions(t *testing.T) {
	r := billing(t).withSpending().resize(160, 40).hit("v")
	r.sees("Decided 1 earlier", "• Totals are in minor units design", "• Old invoices stay as they were printed you", "$9.10 of $25 ╯", "▲84% $2.10").lacks("Use floats")
	r.hit("M", "s").sees("design decided", "Use floats")
}

func TestTheUsageViewJoinsTheHosts(t *testing.T) {
	r := billing(t).withSpending().deliver(hostsMsg{farHost("indexer", api.Connected)}).hit("u")
	r.answerUsage(usageReport(reportRow("a", "design", costing(1))), usageReport(reportRow("b@big", "design", costing(3))))
	r.sees("design@big ━━━━━━━━━━━━──── 12k 27k 2.1M 90k $3.00", "Total 16k 36k 2.8M 120k $4.00", "Peak $4.00 per hour", "61% resets 15:20", "23% resets Thu 12:00")
	r.hit("l", "l", "l").answerUsage(usageReport(reportRow("", "opus", costing(1))), usageReport(reportRow("", "opus", costing(3)), reportRow("", "qwen", unpriced)))
	r.sees("Model", "Total 17k 36k 2.8M 120k $4.00+", "16k 36k 2.8M 120k $4.00", "qwen 900 12 no price", "leaves out a model").lacks("90k $3.00")
	r.hit("tab").answerUsage(usageReport(), usageReport()).sees("Nothing was spent")
}

func TestTheUsageViewAsksOnlyWhenThereIsNews(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		asked := func(want int) {
			if got := len(r.asked[api.ShowUsage.Path]); got != want {
				t.Errorf("it has asked %d times, want %d", got, want)
			}
		}
		r.answer(api.ShowUsage.Path, usageReport(reportRow("a", "design", costing(1)))).press("u", "j", "k").sees("design $1.00")
		asked(1)
		r.press("tab", "l").sent(api.ShowUsage.Path, `"by":"mission"`, `"since":"2026-02-24T00:00:00Z"`)
		asked(3)
		r.answer(api.ShowUsage.Path, api.Error{Message: "it is too old"}).spend("design", "opus", 1, costing(1))
		r.runner.start(r.update(snapshotMsg{r.snapshot()}))
		r.settle().sees("This machine is left out. It is too old.")
		asked(4)
	})
}

func TestAChartKeepsEveryDollarAtAnyWidth(t *testing.T) {
	var hours []api.UsageHour
	for i := range 400 {
		hours = append(hours, api.UsageHour{At: noon.Add(-time.Duration(i) * 11 * time.Hour), Usage: api.ConsumptionOf(costing(1))})
	}
	for _, width := range []int{1, 7, 26, 108, 500} {
		c := newChart(hours, time.Time{}, noon, width)
		values, _ := c.values()
		sum := 0.0
		for _, value := range values {
			sum += value
		}
		if sum != 400 || len(values)*c.barWidth > width || slices.Min(values) == 0 {
			t.Errorf("at %d columns, the bars are %d wide and hold %v", width, c.barWidth, values)
		}
	}
}

func TestAHandOverLeavesTheDashboardUsableAndItsFailureStays(t *testing.T) {
	withLibrary(t, nil, func(r *liveRig) {
		r.answer(api.Succeed.Path, api.Error{Message: "codex did not start"}).press("H", "enter", "j", "j").sees("Replacing design failed. Codex did not start.")
		r.press("esc").lacks("failed")

		r.fleet.Sessions["design"].Pause = fleet.Pause{Until: noon.Add(time.Hour), Holds: true}
		r.publish()
		r.answer(api.ListAgents.Path, []api.Agent{{Name: "claude", Installed: true}, {Name: "shell", Installed: true}, {Name: "gemini"}, {Name: "codex", Installed: true}})
		r.answer(api.Succeed.Path, nil).press("g", "j", "H").sees("‹ codex ›", "A fresh conversation takes its role")
		r.hit("tab", "gpt-5")
		r.runner.start(r.update(keyMsg("enter")))
		r.rig.hit("H").sees("design being replaced", "design is being replaced.")
	})
}

func TestTheSelectionAndTheStageGoWithTheSuccessor(t *testing.T) {
	r := billing(t).on("design")
	r.stage.showing = "design"
	r.add("design 2", "", "Billing rewrite", fleet.Status{State: fleet.Ready}, 0)
	r.publish().on("design")
	r.fleet.Sessions["design"].Successor, r.fleet.Sessions["design"].State = "design 2", fleet.Exited
	r.publish().on("design 2").sees("design replaced")
	if r.stage.showing != "design 2" {
		t.Errorf("%q is on the stage", r.stage.showing)
	}
	r.outline.show("design")
	r.publish().on("design").hit("H").sees("has a successor already")
}

func TestWhatASessionAsksComesBeforeItsFigures(t *testing.T) {
	r := billing(t, railAlone).withSpending()
	r.fleet.Sessions["triage"].Raise.Text = "Which of the five go first?"
	r.apply().resize(60, 40).sees("triage asks: Which of the five go first?", "$1.85").lacks("$4.00")
	r.hit("v").sees("asks: Which of the five go", "$1.85").lacks("$4.00")
	r.hit("v").resize(100, 24).sees("asks: Which of the five go first?", "opus 44% $4.00")
}
