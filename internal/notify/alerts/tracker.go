package alerts

import (
	"cmp"
	"slices"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/notify"
)

// resetSlack is how far apart two sessions may put the reset of one limit. Some agents count down to it in minutes.
const resetSlack = 3 * time.Minute

// tracker tells news from what the person has been told. Its zero value has told nothing.
type tracker struct {
	told   map[fleet.SessionID][]fact
	limits []limit
	// spent is the budgets that have been told of.
	spent map[fleet.MissionID]bool
}

// fact is one reason for a session to want somebody. Its time is exact, to tell two turns in one second apart.
type fact struct {
	need  fleet.Need
	since int64
}

// limit is a usage limit that has been told of.
type limit struct {
	agent  fleet.AgentName
	resets time.Time
}

// callsIn returns what is worth interrupting the person for.
func callsIn(sessions []api.Session) []notify.Call {
	return notify.Calls(sessions, func(row api.Session) bool {
		return row.Notifies || row.Attention == fleet.AttentionPaused && row.Need == "" && !row.Snoozed && row.PausedBy != fleet.ByBudget
	})
}

// news returns the sessions that have given the person something new to hear since the last call.
func (t *tracker) news(f *fleet.Fleet, sessions []api.Session, now time.Time) (ids []fleet.SessionID) {
	told := map[fleet.SessionID][]fact{}
	for _, s := range f.Sessions {
		// A succession makes nothing new, whether it comes off or not.
		if s.Succession.Leaving {
			told[s.ID] = t.told[s.ID]
			continue
		} else if s.Successor != "" && t.told[s.ID] != nil {
			t.told[s.Successor] = t.told[s.ID]
			continue
		}
		// A turn does not make a waiting run new. Nor is a crash new when the Supervisor who knew of it ends.
		if s.State == fleet.Working && t.told[s.ID] != nil {
			told[s.ID] = slices.DeleteFunc(slices.Clone(t.told[s.ID]), func(old fact) bool { return old.need != fleet.NeedRun })
		} else if s.State == fleet.Crashed {
			told[s.ID] = []fact{{fleet.NeedCrash, s.Since.UnixNano()}}
		}
	}
	t.limits = slices.DeleteFunc(t.limits, func(l limit) bool { return now.Sub(l.resets) > resetSlack })
	oldLimits := t.limits
	for _, c := range callsIn(sessions) {
		s := f.Sessions[c.Cause.ID]
		if c.IsPause() {
			if l := (limit{cmp.Or(s.Process.Guest, s.Program.Agent), c.Cause.ResumesAt.Time}); !slices.ContainsFunc(oldLimits, l.same) && now.Before(l.resets) {
				t.limits, ids = append(t.limits, l), append(ids, s.ID)
			}
			continue
		}
		var isNews bool
		if told[s.ID], isNews = compare(t.told[s.ID], factsOf(f, s), c); isNews {
			ids = append(ids, s.ID)
		}
	}
	t.told = told
	return ids
}

// spentBudgets returns an alert for each budget that has been spent since the last call.
func (t *tracker) spentBudgets(snapshot api.Snapshot) (alerts []api.Alert) {
	spent := map[fleet.MissionID]bool{}
	for _, m := range snapshot.Missions {
		if !m.BudgetSpent {
			continue
		}
		if spent[m.ID] = true; !t.spent[m.ID] {
			held := slices.DeleteFunc(slices.Clone(snapshot.Sessions), func(s api.Session) bool { return s.Mission != m.ID || s.PausedBy != fleet.ByBudget })
			alerts = append(alerts, api.Alert{Spent: &m, Sessions: held})
		}
	}
	t.spent = spent
	return alerts
}

// compare returns the facts that count as told after a call, and whether any of them is news.
func compare(old, facts []fact, c notify.Call) (told []fact, isNews bool) {
	forWorker := c.Cause.ID != c.Row.ID
	dialogClosed := slices.ContainsFunc(old, func(was fact) bool { return was.need == fleet.NeedDialog })
	for _, now := range facts {
		plainTurnEnd := now.need == fleet.NeedPrompt && c.Cause.Trouble == ""
		switch {
		case slices.Contains(old, now):
		case plainTurnEnd && (dialogClosed || c.Cause.Raised != "" || c.Cause.Attention != fleet.NeedsYou && len(facts) > 1):
		case plainTurnEnd && !forWorker && c.Row.OnBehalfOf != fleet.ListOf():
			// It is red for its Workers. This is news only if it is still red without them.
			continue
		default:
			isNews = true
		}
		told = append(told, now)
	}
	return told, isNews
}

func factsOf(f *fleet.Fleet, s *fleet.Session) (facts []fact) {
	add := func(holds bool, need fleet.Need, since time.Time) {
		if holds {
			facts = append(facts, fact{need, since.UnixNano()})
		}
	}
	add(s.State == fleet.Blocked, fleet.NeedDialog, s.Since)
	add(s.State == fleet.Waiting, fleet.NeedPrompt, s.Since)
	add(s.State == fleet.Crashed, fleet.NeedCrash, s.Since)
	add(s.Live() && s.Raise.Text != "", fleet.NeedRaise, s.Raise.At)
	add(s.Trouble == fleet.TroubleStalled, fleet.NeedTrouble, s.Troubled)
	add(s.Overdue, fleet.NeedTrouble, s.DueSince)
	if r := f.Runs[s.Run]; r != nil {
		add(f.Stage(r).NeedsYou(), fleet.NeedRun, r.Since)
	}
	return facts
}

func (l limit) same(other limit) bool {
	return l.agent == other.agent && l.resets.Sub(other.resets).Abs() <= resetSlack
}
