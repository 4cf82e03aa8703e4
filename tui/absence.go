package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/home"
	"director/tui/internal/ui"
)

const (
	// markInterval is how often keys are recorded as the person's presence.
	markInterval = time.Minute
	// lateHostTimeout is how long after a return a host may connect, and still bring up the digest.
	lateHostTimeout = 15 * time.Second
	// defaultDigestSpan is for one who has never been seen.
	defaultDigestSpan = 24 * time.Hour
)

// absence notices that the person has come back, and greets them once: with the digest if something
// has happened, or else with the offer to restore. It needs no timer, since their return is an event.
type absence struct {
	flows *flows
	stage *sessionStage
	home  home.Home
	// after is the shortest absence. With 0 there is none.
	after time.Duration

	// opened is when the first fleet came.
	opened time.Time
	// since is where the digest begins.
	since time.Time
	// present is the last sign of the person, or the dashboard's start. marked is when one was last recorded.
	present, marked time.Time
	// digest is the latest one, or nil. It is pending until it has been shown.
	digest   *digest
	returned time.Time
	pending  bool
	// hinted means that a note stands in for the dialog.
	hinted bool
}

func (a *absence) now() time.Time { return a.flows.env.now() }

func (a *absence) lasted(from, to time.Time) bool {
	// Round drops the monotonic clock, which stands still while a laptop sleeps.
	return a.after > 0 && !from.IsZero() && to.Round(0).Sub(from) >= a.after
}

// open is called with the first fleet.
func (a *absence) open() {
	a.opened = a.now()
	a.present = a.opened
	if a.lasted(a.since, a.now()) && !a.stage.framed {
		a.begin(a.since)
	} else {
		a.offerRestore()
	}
}

func (a *absence) offerRestore() {
	// Once the person types, a dialog would take keys that were meant for the rail.
	if f := a.flows; len(f.hosts.board.lost) > 0 && !f.outline.hadInput && !a.stage.framed {
		f.offerRestore()
	}
}

// notePresence is called for each key and click, and when the terminal gets the focus.
func (a *absence) notePresence() tea.Cmd {
	last, now := a.present, a.now()
	a.present = now
	back := a.lasted(last, now)
	if !back && now.Sub(a.marked) < markInterval {
		return nil
	}
	a.marked = now
	return func() tea.Msg {
		// They may have been at another dashboard meanwhile.
		if seen := a.home.LastSeen(); seen.After(last) {
			last = seen
		}
		a.home.MarkSeen()
		return ui.Callback(func() tea.Cmd {
			if back && a.lasted(last, now) {
				a.begin(last)
			}
			return nil
		})
	}
}

// leave records the person's presence, unless the dashboard ends while they are away.
func (a *absence) leave() {
	if !a.lasted(a.present, a.now()) {
		a.home.MarkSeen()
	}
}

func (a *absence) isOpen() bool {
	return a.digest != nil && a.flows.dialogs.Top() == ui.Dialog(a.digest)
}

func (a *absence) begin(since time.Time) {
	if a.isOpen() {
		a.show() // It has not been read, so it keeps its beginning.
		return
	}
	a.since, a.digest, a.returned, a.pending, a.hinted = since, a.flows.newDigest(since), a.now(), true, false
}

// show opens a fresh digest.
func (a *absence) show() {
	if a.digest != nil {
		a.flows.dialogs.Close(a.digest)
	}
	if a.since.IsZero() {
		a.since = a.now().Add(-defaultDigestSpan)
	}
	a.digest, a.pending, a.hinted = a.flows.newDigest(a.since), false, false
	a.flows.open(a.digest)
}

// sync asks the hosts that have come into reach, while their answers are of use.
func (a *absence) sync() tea.Cmd {
	if a.opened.IsZero() && a.flows.hosts.primary().loaded {
		a.open()
	}
	d := a.digest
	if !a.isOpen() && (!a.pending || a.now().Sub(a.returned) > lateHostTimeout) {
		return nil
	}
	return d.askHosts(func(h *host) tea.Cmd {
		first := h == a.flows.hosts.primary()
		switch {
		case d != a.digest || !a.pending:
		case !d.hasNews() && first:
			a.offerRestore()
		case !d.hasNews():
		case first && !a.flows.outline.hadInput && a.now().Sub(a.opened) < min(a.after, lateHostTimeout):
			// The dashboard has only just opened, so no key can be meant for a row yet.
			a.pending = false
			a.flows.open(d)
		default:
			a.pending, a.hinted = false, true
			return a.showAfterPause(d)
		}
		return nil
	})
}

// showAfterPause leaves it at the note if the person is busy.
func (a *absence) showAfterPause(d *digest) tea.Cmd {
	f, present := a.flows, a.present
	return f.requests.runner.after(typingPause, func() tea.Cmd {
		busy := a.present != present || f.dialogs.Top() != nil || f.guard.isUp() || a.stage.opening || a.stage.opened() != ""
		if d == a.digest && a.hinted && !busy {
			a.hinted, d.wary = false, a.now().Add(typingPause)
			f.open(d)
		}
		return nil
	})
}

// note is empty unless there is a digest that could not be shown.
func (a *absence) note() string {
	if !a.hinted {
		return ""
	}
	return "There is news since " + clockTime(a.since, a.now()) + ": " + a.flows.Keys.Label(showDigest) + " shows it."
}
