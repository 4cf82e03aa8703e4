package usage

import (
	"testing"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/conversation"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func at(seconds int) time.Time { return noon.Add(time.Duration(seconds) * time.Second) }

// request is one whose price in the table is $1 for each 200,000 tokens of output.
func request(key string, seconds int, output int64) conversation.Entry {
	e := conversation.Used(key, conversation.Tokens{Model: "claude-haiku-4-5", Output: output})
	e.Time = at(seconds)
	return e
}

func (t *tally) spent() (sum fleet.Usage) {
	for _, c := range t.charges {
		sum = sum.Plus(c.Usage)
	}
	return sum
}

func TestTheTablesPriceIsAnAdvanceOnTheAgentsOwnSum(t *testing.T) {
	var mark fleet.MeterMark
	count := &tally{}
	for i, step := range []struct {
		what    string
		gauge   agent.Gauge
		request conversation.Entry
		want    fleet.Dollars
	}{
		{"before the agent keeps a sum", agent.Gauge{}, request("a", 1, 200_000), 1},
		{"the sum is behind the log", agent.Gauge{Since: at(2), At: at(2)}, request("b", 3, 400_000), 3},
		{"the sum is lower than the table", agent.Gauge{Since: at(2), At: at(4), Cost: 1.5}, request("b", 3, 400_000), 2.5},
		{"the log is behind the sum", agent.Gauge{Since: at(2), At: at(7), Cost: 5}, request("b", 3, 400_000), 6},
		{"the log catches up", agent.Gauge{Since: at(2), At: at(7), Cost: 5}, request("c", 5, 200_000), 6},
		{"the sum is gone, and had this", agent.Gauge{}, request("d", 6, 200_000), 6},
		{"the sum is gone, and lacked this", agent.Gauge{}, request("e", 8, 200_000), 7},
	} {
		count.gauge = step.gauge
		count.countRequest(&mark, step.request)
		count.settle(agent.Archive{})
		if got := count.spent(); got.Cost != step.want || got.Unpriced {
			t.Fatalf("step %d, %s: %+v, want %v", i, step.what, got, step.want)
		}
	}
}

func TestAnAgentsOwnCostOfZeroIsNoPrice(t *testing.T) {
	for _, c := range []struct {
		model string
		own   float64
		want  fleet.Usage
	}{
		{"claude-haiku-4-5", 7, fleet.Usage{Cost: 7, Priced: true}},
		{"claude-haiku-4-5", 0, fleet.Usage{Cost: 1, Priced: true}},
		{"home-made", 7, fleet.Usage{Cost: 7, Priced: true}},
		{"home-made", 0, fleet.Usage{Unpriced: true}},
	} {
		count, e := &tally{}, request("a", 1, 200_000)
		e.Tokens.Model, e.Tokens.Cost, c.want.Output = c.model, c.own, 200_000
		if count.countRequest(&fleet.MeterMark{}, e); count.spent() != c.want {
			t.Errorf("%s at %v: got %+v", c.model, c.own, count.spent())
		}
	}
}

func TestAMarkStaysSmallAndStillKnowsOldRequests(t *testing.T) {
	var mark fleet.MeterMark
	count := &tally{}
	for range 2 {
		for i := range 1000 {
			count.countRequest(&mark, request(at(i).String(), i, 1))
		}
	}
	if got := count.spent().Output; got != 1000 || len(mark.Recent) > maxRecent {
		t.Errorf("counted %d, and kept %d requests", got, len(mark.Recent))
	}
}

func TestTheContextIsThatOfTheLastAnswerUntilItIsCompacted(t *testing.T) {
	count, aside := &tally{gauge: agent.Gauge{Window: 1000}}, request("b", 2, 900)
	aside.Tokens.Aside = true
	count.followContext(request("a", 1, 123))
	count.followContext(aside)
	if want := (fleet.Context{Model: "claude-haiku-4-5", Percent: 12.3, Known: true}); count.context != want {
		t.Errorf("got %+v", count.context)
	}
	if count.followContext(conversation.Compacted); count.context.Known {
		t.Errorf("after a compaction it is %+v", count.context)
	}
}
