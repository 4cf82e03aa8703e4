package tui

import (
	"context"
	"slices"
	"strings"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/text"
	"director/tui/internal/ui"
)

// batchAction is what an action does while there are marks.
type batchAction struct {
	label string
	// labelFor, if set, takes the place of label.
	labelFor func([]*session) string
	// takes, if set, picks those of the marked sessions that it can be done to, and whyNone is said if there are none.
	takes   func(*session) bool
	whyNone string
	run     func(*flows, batch) tea.Cmd
}

// batch is the sessions that one action is about.
type batch struct {
	sessions []*session
	// leftOut is marked too, but the action is not for them.
	leftOut []*session
	// marked is false for a batch of the selected session.
	marked bool
}

func (a *batchAction) batch(o *outline) batch {
	b := batch{sessions: o.marked(), marked: true}
	if a.takes != nil {
		b = b.only(a.takes)
	}
	return b
}

func (a *batchAction) footerLabel(o *outline) string {
	if a.labelFor != nil {
		return a.labelFor(a.batch(o).sessions)
	}
	return a.label
}

// only leaves out those that fail a test.
func (b batch) only(test func(*session) bool) batch {
	narrowed := batch{leftOut: slices.Clone(b.leftOut), marked: b.marked}
	for _, s := range b.sessions {
		if test(s) {
			narrowed.sessions = append(narrowed.sessions, s)
		} else {
			narrowed.leftOut = append(narrowed.leftOut, s)
		}
	}
	return narrowed
}

func (b batch) String() string {
	if len(b.sessions) == 1 {
		return listOf(b.sessions)
	}
	return ui.Plural(len(b.sessions), "session")
}

// hosts is those that the sessions are on.
func (b batch) hosts() (hosts []*host) {
	for _, s := range b.sessions {
		if !slices.Contains(hosts, s.host) {
			hosts = append(hosts, s.host)
		}
	}
	return hosts
}

func listOf(sessions []*session) string {
	names := make([]string, len(sessions))
	for i, s := range sessions {
		names[i] = s.Name + s.host.suffix()
	}
	return text.Line(joinNames(names))
}

func idsOf(sessions []*session) []string {
	ids := make([]string, len(sessions))
	for i, s := range sessions {
		ids[i] = string(s.ID)
	}
	return ids
}

// supervisorsFirst sorts sessions by how many are above them.
func (b board) supervisorsFirst(sessions []*session) []*session {
	levels := map[*session]int{}
	for _, s := range sessions {
		for above := s.supervisor; above != nil && levels[s] < len(b.sessions); above = above.supervisor {
			levels[s]++
		}
	}
	return slices.SortedStableFunc(slices.Values(sessions), func(a, b *session) int { return levels[a] - levels[b] })
}

// describe says whom a dialog is about. Those that are out of view come first, where no lack of room cuts them.
func (f *flows) describe(b batch) (notes []ui.Span) {
	hidden := f.outline.hidden(b.sessions)
	if len(hidden) > 0 {
		notes = append(notes, f.Warning.Span("Hidden, and included: "+listOf(hidden)+"."))
	}
	if shown := b.only(func(s *session) bool { return !slices.Contains(hidden, s) }).sessions; len(shown) > 0 && len(b.sessions) > 1 {
		notes = append(notes, f.Text.Span(listOf(shown)+"."))
	}
	if len(b.leftOut) > 0 {
		notes = append(notes, f.Muted.Span("Left out: "+listOf(b.leftOut)+"."))
	}
	return notes
}

// batchMenu is a menu with no choices yet.
func (f *flows) batchMenu(verb string, b batch) *ui.Picker {
	p := f.NewMenu(verb + " " + b.String() + "?")
	p.Notes = f.describe(b)
	return p
}

// unlessHidden does at once what needs no dialog, but asks first if that reaches a session out of view.
func (f *flows) unlessHidden(verb string, b batch, act func() tea.Cmd) tea.Cmd {
	if len(f.outline.hidden(b.sessions)) == 0 {
		return act()
	}
	p := f.batchMenu(verb, b)
	p.Add(ui.Choice{Key: "y", Label: verb, Pick: act}, cancelChoice)
	return f.open(p)
}

// refusals is why a job failed, for each session that it failed for.
type refusals map[fleet.SessionID]error

// batchJob works on the sessions of one host, away from the dashboard's goroutine.
type batchJob func(ctx context.Context, h *host, sessions []*session) refusals

// oneByOne makes a job of a request for one session.
func oneByOne(send func(context.Context, *session) error) batchJob {
	return func(ctx context.Context, _ *host, sessions []*session) refusals {
		refused := refusals{}
		for _, s := range sessions {
			refused[s.ID] = send(ctx, s)
		}
		return refused
	}
}

func refuseAll(sessions []*session, err error) refusals {
	refused := refusals{}
	for _, s := range sessions {
		refused[s.ID] = err
	}
	return refused
}

// deed has the forms of a verb, such as "stop", "Stopping" and "Stopped".
type deed struct{ verb, doing, done string }

// batchFailed begins the report of a batch that failed for some.
const batchFailed = "Could not "

// runBatch runs a job on all hosts at once, so that one that is slow holds up no other. The marks go
// now, so that no second key acts on them again, and come back on the sessions that it fails for.
func (f *flows) runBatch(d deed, b batch, job batchJob) tea.Cmd {
	if b.marked {
		f.outline.marks.set(false, slices.Concat(b.sessions, b.leftOut)...)
	}
	f.failures.drop(batchFailed + d.verb + " ")
	hosts := b.hosts()
	byHost := make([]refusals, len(hosts))
	return f.requests.start(d.doing+" "+b.String(), func(ctx context.Context) error {
		var working sync.WaitGroup
		for i, h := range hosts {
			working.Go(func() { byHost[i] = job(ctx, h, b.only(func(s *session) bool { return s.host == h }).sessions) })
		}
		working.Wait()
		return nil
	}, func() tea.Cmd {
		f.reportBatch(d, b, func(s *session) error { return byHost[slices.Index(hosts, s.host)][s.ID] })
		return nil
	})
}

func (f *flows) reportBatch(d deed, b batch, refusal func(*session) error) {
	result := batch{sessions: b.sessions}.only(func(s *session) bool { return refusal(s) == nil })
	if len(result.sessions) > 0 {
		f.status.inform(d.done + " " + listOf(result.sessions) + ".")
	}
	failed := result.leftOut
	if len(failed) == 0 {
		return
	}
	if b.marked {
		f.outline.marks.set(true, failed...)
	}
	// Those with the same reason share it.
	var reasons []string
	sharers := map[string][]*session{}
	for _, s := range failed {
		reason := refusalText(refusal(s))
		if sharers[reason] == nil {
			reasons = append(reasons, reason)
		}
		sharers[reason] = append(sharers[reason], s)
	}
	if len(reasons) > 1 {
		for i, reason := range reasons {
			reasons[i] = listOf(sharers[reason]) + ": " + reason
		}
	}
	f.failures.add(batchFailed + d.verb + " " + listOf(failed) + ". " + strings.Join(reasons, " "))
}
