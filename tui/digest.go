package tui

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

// digest is the dialog that says what has happened since a time. It fills as the hosts answer.
type digest struct {
	*ui.Links
	flows *flows
	since time.Time
	// answers has nil for a host that has been asked, and has yet to answer.
	answers map[*host]*api.Digest
	// wary is until when its keys may still be meant for the rail, as it has appeared by itself.
	wary time.Time
}

func (f *flows) newDigest(since time.Time) *digest {
	d := &digest{Links: f.NewLinks("Since " + clockTime(since, f.env.now())), flows: f, since: since, answers: map[*host]*api.Digest{}}
	d.list()
	return d
}

// askHosts asks each host that is in reach, once, and calls answered for each answer.
func (d *digest) askHosts(answered func(*host) tea.Cmd) tea.Cmd {
	var cmds []tea.Cmd
	for _, h := range d.flows.hosts.all {
		if _, asked := d.answers[h]; asked || !h.loaded || h.linkErr != nil {
			continue
		}
		d.answers[h] = nil
		cmds = append(cmds, func() tea.Msg {
			answer, err := api.ShowDigest.Call(d.flows.requests.runner.ctx, h.Client, api.DigestRequest{Since: d.since})
			return ui.Callback(func() tea.Cmd {
				if err != nil {
					answer = d.fromRows(h)
				}
				d.answers[h] = &answer
				d.list()
				return answered(h)
			})
		})
	}
	return tea.Batch(cmds...)
}

// fromRows is as much of a digest as the rail knows, for a host that gives none.
func (d *digest) fromRows(h *host) (known api.Digest) {
	for _, s := range d.flows.hosts.board.waiting {
		if s.host == h && !s.Lost {
			known.NeedsYou = append(known.NeedsYou, api.News{Session: s.ID, Name: s.Name, Text: rowWords(s, d.flows.env.now()).String(), At: s.waitingSince()})
		}
	}
	return known
}

// hasNews reports whether anything has happened, beyond what the person left behind.
func (d *digest) hasNews() bool {
	isNew := func(n api.News) bool { return !n.At.Before(d.since.Truncate(time.Second)) }
	hasEnded := func(n api.News) bool { return !n.Until.IsZero() && n.Until.Before(d.flows.env.now()) }
	for _, a := range d.answers {
		if a != nil && (slices.ContainsFunc(slices.Concat(a.NeedsYou, a.CutOff, a.Done, a.Paused), isNew) || slices.ContainsFunc(a.Paused, hasEnded)) {
			return true
		}
	}
	return false
}

// list makes the dialog's lines from the answers so far.
func (d *digest) list() {
	f, now := d.flows, d.flows.env.now()
	var needs, cutOff, done, paused []ui.Link
	d.Note = f.Faint.Span("Asking…")
	for _, h := range f.hosts.all {
		a := d.answers[h]
		if a == nil {
			continue
		}
		d.Note = f.Muted.Span("Nothing has happened.")
		link := func(heading ui.Span, n api.News, remark string) ui.Link {
			return ui.Link{Heading: heading, Name: n.Name + h.suffix(), Text: text.Line(n.Text), Remark: remark, Follow: func() tea.Cmd { return f.goTo(n) }}
		}
		for _, n := range a.NeedsYou {
			needs = append(needs, link(f.NeedsYou.Span("Needs you"), n, age(n.At, now)))
		}
		for _, n := range a.CutOff {
			cutOff = append(cutOff, link(f.Crashed.Span("Cut off"), n, ""))
		}
		for _, n := range a.Done {
			done = append(done, link(f.Ready.Span("Done"), n, ""))
		}
		for _, n := range a.Paused {
			n.Text = n.PauseWords(func(t time.Time) string { return clockTime(t, now) })
			paused = append(paused, link(f.Paused.Span("Paused"), n, ""))
		}
	}
	d.Links.Links = slices.Concat(needs, cutOff, done, paused)
	if lost := f.hosts.board.lost; len(lost) > 0 {
		d.Note = f.Muted.Span(lostSessionsText(len(lost)) + " " + f.Keys.Label(restore) + " restores.")
	} else if len(d.Links.Links) > 0 {
		d.Note = ui.Span{}
	}
}

// goTo selects what a line is about. A mission that is over may have no row, and shows its timeline.
func (f *flows) goTo(n api.News) tea.Cmd {
	switch b := f.hosts.board; {
	case b.byID[n.Session] != nil:
		f.outline.show(n.Session)
	case b.mission(n.Mission) == nil:
		f.status.inform(n.Name + " is no longer listed.")
	case !f.outline.showMission(n.Mission):
		return f.showTimeline(b.mission(n.Mission))
	}
	return nil
}

// yields reports whether a key should close the dialog, and act on the rail.
func (d *digest) yields(msg tea.KeyMsg) bool {
	if d.flows.Keys.Is(msg, ui.Cancel) || d.continuesOn(msg) {
		return false
	}
	return !d.Takes(msg) || d.flows.env.now().Before(d.wary)
}

func (d *digest) continuesOn(msg tea.KeyMsg) bool {
	return !msg.Paste && ui.KeyName(msg) == continueKey && len(d.flows.hosts.board.cutOff) > 0
}

func (d *digest) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if d.continuesOn(msg) {
		return d.flows.continueCutOff(), true
	}
	return d.Links.Press(msg)
}

func (d *digest) Hints() []ui.Hint {
	var hints []ui.Hint
	if len(d.flows.hosts.board.cutOff) > 0 {
		hints = append(hints, ui.FixedHint(continueKey, "continue"))
	}
	if len(d.flows.hosts.board.lost) > 0 {
		hints = append(hints, d.flows.Keys.Hint(restore, "restore"))
	}
	return append(hints, d.Links.Hints()...)
}
