package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

const outputWidth = 132

// queueMenu lists the landings of every host: those in a queue, and then those that have lately ended.
type queueMenu struct {
	*ui.Picker
	f *flows
	// queued is each host's queue when its ended landings were last asked for.
	queued, ended map[*host][]api.Landing
	shown         []fleet.LandingID
	// selected is the landing that the person last moved to or picked, and cursor where the list last left the cursor.
	selected fleet.LandingID
	cursor   int
}

func (f *flows) openQueue() tea.Cmd {
	return f.open(&queueMenu{Picker: f.NewMenu("Landings"), f: f, queued: map[*host][]api.Landing{}, ended: map[*host][]api.Landing{}})
}

// sync follows the queues. A snapshot has no landing that has ended, so it asks for those whenever a queue has changed.
func (q *queueMenu) sync() tea.Cmd {
	var cmds []tea.Cmd
	for _, h := range q.f.hosts.all {
		now := h.snapshot.Landings
		if was, asked := q.queued[h]; asked && slices.EqualFunc(was, now, func(a, b api.Landing) bool { return a.ID == b.ID }) {
			continue
		}
		q.queued[h] = now
		cmds = append(cmds, askQuietly(q.f.requests, h, api.ListLandings, api.None{}, func(all []api.Landing, _ error) {
			// Answers may cross, so keep what an earlier one had. A host that is off or older has none.
			for _, l := range all {
				if !l.State.Open() && !slices.ContainsFunc(q.ended[h], func(had api.Landing) bool { return had.ID == l.ID }) {
					q.ended[h] = append(q.ended[h], l)
				}
			}
		}))
	}
	q.list()
	return tea.Batch(cmds...)
}

type hostLanding struct {
	api.Landing
	host *host
}

// list keeps the cursor on its landing, even one that is missing for a moment between the queue and those that have ended.
func (q *queueMenu) list() {
	var open, ended []hostLanding
	for _, h := range q.f.hosts.all {
		for _, l := range q.ended[h] {
			ended = append(ended, hostLanding{l, h})
		}
		for _, l := range h.snapshot.Landings {
			if !slices.ContainsFunc(q.ended[h], func(e api.Landing) bool { return e.ID == l.ID }) {
				open = append(open, hostLanding{l, h})
			}
		}
	}
	slices.SortStableFunc(ended, func(a, b hostLanding) int { return b.Since.Compare(a.Since) })
	if q.Cursor != q.cursor && q.Cursor >= 0 && q.Cursor < len(q.shown) {
		q.selected = q.shown[q.Cursor]
	}
	q.Choices, q.Notes, q.shown = nil, nil, nil
	for i, l := range slices.Concat(open, ended) {
		mark := landingMark(q.f.Theme, l.State)
		q.Add(ui.Choice{
			Mark: mark.ink.Span(fmt.Sprintf("%-9s", text.Line(string(l.State)))), Label: text.Line(l.Name) + l.host.suffix(),
			Remark: q.f.Faint.Span("on " + text.Line(l.Base) + "  " + age(l.Since, q.f.env.now())),
			Pick:   func() tea.Cmd { return q.pick(l) },
		})
		if q.shown = append(q.shown, l.ID); l.ID == q.selected {
			q.Cursor = i
		}
	}
	q.Cursor = max(min(q.Cursor, len(q.shown)-1), 0)
	q.cursor = q.Cursor
	say(q.Picker, len(q.shown) == 0, q.f.Muted, "Nothing is queued, and nothing has landed lately. %s lands a session's work.", q.f.Keys.Label(land))
}

// Press keeps the list open under what a choice opens.
func (q *queueMenu) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	cmd, _ := q.Picker.Press(msg)
	return cmd, q.f.Keys.Is(msg, ui.Quit, showQueue)
}

func (q *queueMenu) Hints() []ui.Hint {
	if len(q.shown) == 0 {
		return []ui.Hint{q.f.Keys.Hint(ui.Cancel, "close")}
	}
	return []ui.Hint{q.f.Keys.Hint(ui.Confirm, "see or cancel it"), q.f.Keys.Hint(ui.Cancel, "close")}
}

func (q *queueMenu) pick(l hostLanding) tea.Cmd {
	f, name := q.f, text.Line(l.Name)+l.host.suffix()
	q.selected = l.ID
	if !l.State.Open() {
		return f.open(f.NewPager(name+": "+text.Line(string(l.State)), outputWidth, func(width int) ui.Document { return landingDocument(f.Theme, l.Landing, width) }))
	}
	p := f.NewMenu("Cancel the landing of "+name+"?", ui.Choice{Key: "n", Label: "Let it land"}, ui.Choice{Key: "y", Label: "Cancel it", Pick: func() tea.Cmd {
		return call(f.requests, l.host, "Cancelling", api.CancelLanding, api.SessionRef{Session: string(l.Session)}, nil)
	}})
	say(p, true, f.Muted, "%s stays as it is, and %s keeps its work.", l.Base, l.Branch)
	return f.open(p)
}

// landingDocument has all of a check's output, with its spaces.
func landingDocument(t *ui.Theme, l api.Landing, width int) ui.Document {
	summary := t.Text.Span(landingText(l))
	if l.State == fleet.LandingRefused {
		summary = t.Warning.Span(asSentence(cmp.Or(l.Reason, "it was refused")))
	}
	lines := ui.Wrap(summary, width)
	if output := strings.TrimRight(text.PlainLines(l.Output), "\n"); output != "" {
		lines = append(lines, nil)
		for row := range strings.SplitSeq(ansi.Hardwrap(strings.ReplaceAll(output, "\t", "    "), max(width, 2), true), "\n") {
			lines = append(lines, ui.Line{t.Muted.Span(row)})
		}
	}
	return ui.Document{Lines: lines}
}
