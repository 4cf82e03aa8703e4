package usage

import (
	"cmp"
	"math"

	"director/fleet"
	"director/internal/agent"
	"director/internal/conversation"
)

// price gives what was added to a request its cost. Where the agent keeps a sum, the table's price
// is an advance on that.
func (t *tally) price(added *fleet.Usage, request *fleet.MeteredRequest, model fleet.Model, e conversation.Entry) {
	inSum := !t.gauge.Since.IsZero() && e.Time.After(t.gauge.Since)
	if !inSum && !e.Time.After(t.Settled) {
		// The sum of a launch that has ended had it already.
		return
	}
	// An agent gives 0 for a model that it does not know.
	cost, known := fleet.Dollars(e.Tokens.Cost), e.Tokens.Cost > 0
	if !known {
		cost, known = t.prices.CostWithHourWrites(model, request.Tokens, e.Tokens.HourWrites)
	}
	added.Priced, added.Unpriced = known, !known && !inSum
	if known {
		added.Cost, request.Cost = cost-request.Cost, cost
	}
	if inSum {
		t.Paid += added.Cost
	}
}

// dust is what sums of binary fractions may be off by.
const dust = 1e-9

// settle takes in the gauge, once the logs have been read.
func (t *tally) settle(archive agent.Archive) {
	g := t.gauge
	current := !g.At.IsZero() && !g.At.Before(t.Latest)
	if current && g.Context.Known {
		t.context.Percent, t.context.Known = g.Context.Percent, true
	}
	model := cmp.Or(t.context.Model, g.Context.Model)
	// A sum that is behind the logs can only be too low, and one of 0 is for a model that the agent does not know.
	if owed := g.Cost - t.Paid; g.Cost > 0 && (owed > dust || current && math.Abs(float64(owed)) > dust) {
		t.charge(g.At, model, fleet.Usage{Cost: owed, Priced: true})
		t.Paid = g.Cost
	} else if g.Cost == 0 && t.Paid == 0 && current && !g.Since.IsZero() && t.Latest.After(latest(g.Since, t.Settled)) && g.Context.Known {
		t.charge(g.At, model, fleet.Usage{Unpriced: true})
	}
	if !g.Since.IsZero() {
		t.Settled = latest(t.Settled, g.At.UTC())
	}
	t.followAccount(archive, model, current)
}

// followAccount takes in the gauge's subscription. It is current if it is no older than the last request.
func (t *tally) followAccount(archive agent.Archive, model fleet.Model, current bool) {
	g := t.gauge
	hasAllowance := g.Account.FiveHour != fleet.Allowance{} || g.Account.Weekly != fleet.Allowance{}
	if hasAllowance && g.At.After(t.After) {
		t.heard = g.Account
		t.account, t.heard.Agent = archive.Account()
	} else if current && len(t.charges) > 0 {
		t.account = ""
	}
	if t.account == "" && !g.Subscribed {
		return
	}
	// The first answer may have been counted before the agent told of its subscription.
	if !t.estimated && len(t.charges) == 0 && !t.Latest.IsZero() {
		t.charge(t.Latest, model, fleet.Usage{})
	}
	for i := range t.charges {
		t.charges[i].Estimate = true
	}
}
