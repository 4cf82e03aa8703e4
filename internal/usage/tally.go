package usage

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/conversation"
	"director/internal/usage/prices"
)

// tally is one reading of a session's logs: the meter as it moves, and what it has passed.
type tally struct {
	fleet.Meter
	prices prices.Table
	gauge  agent.Gauge
	// ended is when the session did, or zero. Later requests are not its own.
	ended time.Time
	// counted has the keys of the requests that a sub-agent's log may have copies of.
	counted map[string]bool

	charges []fleet.Charge
	context fleet.Context
	account fleet.AccountID
	heard   fleet.Account
	// estimated means that the session's usage says already that it is an estimate.
	estimated bool
}

// enter turns to another conversation. What that has from before is a copy, or another session's, or counted.
func (t *tally) enter(p fleet.Program, id string, at time.Time) {
	if t.Agent != p.ConversationAgent() {
		t.account = ""
	}
	t.Meter = fleet.Meter{
		Launch: t.Launch, Agent: p.ConversationAgent(), Folders: p.Folders, Conversation: id,
		After: latest(latest(t.After, t.Latest), at), Latest: t.Latest,
	}
	t.context, t.gauge = fleet.Context{}, agent.Gauge{}
}

// readLog counts a log from its mark on. One with no mark counts after the given time.
func (t *tally) readLog(ctx context.Context, log conversation.Log, after time.Time, main bool) error {
	mark, marked := t.Marks[log.ID()]
	if !marked {
		mark.After = after
	}
	// A log that was moved or cut is read again, and the mark's times keep that from counting twice.
	if mark.Path != log.Path() || conversation.EndOf(log) < conversation.Position(mark.Position) {
		mark.Path, mark.Position = log.Path(), 0
	}
	mark.Recent = slices.Clone(mark.Recent)
	unfinished := false
	err := log.Forward(conversation.Position(mark.Position), func(r conversation.Record) bool {
		for _, e := range r.Entries {
			if e.Tokens != nil {
				t.countRequest(&mark, e)
			}
			if main {
				t.followContext(e)
			}
		}
		if !unfinished {
			mark.Position, unfinished = int64(r.Next), r.Next == r.Position
		}
		return ctx.Err() == nil
	})
	if main {
		t.completeLast(&mark)
	}
	if t.Marks == nil {
		t.Marks = map[string]fleet.MeterMark{}
	}
	if t.Marks[log.ID()] = mark; errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return cmp.Or(err, ctx.Err())
}

// completeLast adds the output that the gauge has and the log lacks. It knows the request by its input.
func (t *tally) completeLast(mark *fleet.MeterMark) {
	last := t.gauge.Last
	for _, r := range slices.Backward(mark.Recent) {
		if r.Input == last.Input && r.CacheRead == last.CacheRead && r.CacheWrite == last.CacheWrite {
			e := conversation.Used(r.Key, conversation.Tokens{Output: last.Output})
			e.Time = r.At
			t.countRequest(mark, e)
			return
		}
	}
}

// maxRecent is how many requests of a log may be logged again with larger counts.
const maxRecent = 8

// countRequest charges what an entry adds to what is known of its request.
func (t *tally) countRequest(mark *fleet.MeterMark, e conversation.Entry) {
	key := cmp.Or(e.Key, e.Time.String())
	at := slices.IndexFunc(mark.Recent, func(r fleet.MeteredRequest) bool { return r.Key == key })
	if at < 0 {
		if !e.Time.After(latest(t.After, mark.After)) || !t.ended.IsZero() && e.Time.After(t.ended) || !t.isNew(key) {
			return
		}
		if len(mark.Recent) == maxRecent {
			mark.After, mark.Recent = latest(mark.After, mark.Recent[0].At), mark.Recent[1:]
		}
		at, mark.Recent = len(mark.Recent), append(mark.Recent, fleet.MeteredRequest{Key: key, At: e.Time.UTC()})
	}
	request, told := &mark.Recent[at], e.Tokens
	added := fleet.Usage{WritesUntold: told.WritesUntold, Tokens: fleet.Tokens{
		Input: max(0, told.Input-request.Input), Output: max(0, told.Output-request.Output),
		CacheRead: max(0, told.CacheRead-request.CacheRead), CacheWrite: max(0, told.CacheWrite-request.CacheWrite),
	}}
	if added.Tokens == (fleet.Tokens{}) {
		return
	}
	request.Tokens, t.Latest = request.Plus(added.Tokens), latest(t.Latest, e.Time.UTC())
	// The record of a compaction may name no model.
	model := cmp.Or(fleet.Model(told.Model), t.context.Model)
	t.price(&added, request, model, e)
	t.charge(e.Time, model, added)
}

// isNew reports whether no log has had the request lately, and notes that one has now.
func (t *tally) isNew(key string) bool {
	if t.counted == nil {
		t.counted = map[string]bool{}
		for _, mark := range t.Marks {
			for _, request := range mark.Recent {
				t.counted[request.Key] = true
			}
		}
	}
	was := t.counted[key]
	t.counted[key] = true
	return !was
}

// charge joins those of one model and one minute, of which a long stretch of a log has many.
func (t *tally) charge(at time.Time, model fleet.Model, used fleet.Usage) {
	if n := len(t.charges) - 1; n >= 0 {
		if last := &t.charges[n]; last.Agent == t.Agent && last.Model == model && last.At.Truncate(time.Minute).Equal(at.Truncate(time.Minute)) {
			last.At, last.Usage = latest(last.At, at), last.Plus(used)
			return
		}
	}
	t.charges = append(t.charges, fleet.Charge{At: at, Agent: t.Agent, Model: model, Usage: used})
}

func (t *tally) followContext(e conversation.Entry) {
	switch used := e.Tokens; {
	case e.Kind == conversation.Note && e.Text == conversation.Compacted.Text:
		t.context = fleet.Context{Model: t.context.Model}
	case used != nil && !used.Aside:
		t.context = fleet.Context{Model: fleet.Model(used.Model)}
		if window := cmp.Or(t.gauge.Window, t.prices.ContextWindow(t.context.Model)); window > 0 {
			t.context.Percent, t.context.Known = agent.ContextPercent(used.Input+used.CacheRead+used.CacheWrite+used.Output, window), true
		}
	}
}

// differsFrom reports whether there is more to commit than how far the logs were read.
func (t *tally) differsFrom(f *fleet.Fleet, id fleet.SessionID) bool {
	s, was, account := f.Sessions[id], f.Meters[fleet.MeterID(id)], f.Accounts[t.account]
	return len(t.charges) > 0 || t.context != s.Context || t.account != s.Account ||
		!t.heard.Seen.IsZero() && (account == nil || t.heard.Seen.After(account.Seen)) ||
		was == nil || was.Launch != t.Launch || was.Conversation != t.Conversation || was.Closed != t.Closed
}

func (t *tally) commit(f *fleet.Fleet, id fleet.SessionID, now time.Time) {
	if f.Sessions[id] == nil {
		return
	}
	meter := t.Meter
	f.Meters[fleet.MeterID(id)] = &meter
	for _, c := range t.charges {
		f.Spend(id, c, now)
	}
	f.SetContext(id, t.context)
	if !t.heard.Seen.IsZero() || t.account == "" {
		f.SetAccount(id, t.account, t.heard, now)
	}
}
