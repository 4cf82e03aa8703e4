package agent

import (
	"time"

	"director/fleet"
	"director/internal/agent/osc"
)

const (
	silence = 5 * time.Second
	// afterBell is how long output still belongs to the bell: the prompt that it announces.
	afterBell = 500 * time.Millisecond
	// promptSettles is how long after printing a shell is taken to be at its first prompt.
	promptSettles = 250 * time.Millisecond
)

// activity is the state of a program that reports nothing: what follows from its printing.
type activity struct {
	shell bool
	state fleet.State
	// since is the last output, or the bell.
	since time.Time
	rang  bool
	// printed is true once there has been any text.
	printed bool
}

func (a *activity) hear(kind osc.Kind, now time.Time) {
	a.settle(now)
	printed := kind == osc.Printed || kind == osc.PrintedLine
	switch {
	case a.shell && a.state == fleet.Starting && printed:
		a.since = now
	// A shell echoes, and rings at a failed completion. Only a whole line starts anything.
	case a.shell && a.state != fleet.Working && kind != osc.PrintedLine:
	case kind == osc.Rang:
		a.state, a.since, a.rang = fleet.Waiting, now, true
	case printed && (!a.rang || now.Sub(a.since) > afterBell):
		a.state, a.since, a.rang = fleet.Working, now, false
	}
	a.printed = a.printed || printed
}

// settle lets the silence up to now take effect, and says when more of it would.
func (a *activity) settle(now time.Time) (until time.Time) {
	quiet, then := silence, fleet.Waiting
	switch {
	case a.state == fleet.Starting && a.shell && a.printed:
		quiet, then = promptSettles, fleet.Ready
	case a.state == fleet.Starting && a.shell:
		then = fleet.Ready
	case a.state != fleet.Starting && a.state != fleet.Working:
		return time.Time{}
	}
	until = a.since.Add(quiet)
	if now.Before(until) {
		return until
	}
	a.state = then
	return time.Time{}
}

func (a *activity) status() fleet.Status {
	switch {
	case a.state == fleet.Waiting && a.rang:
		return fleet.Status{State: a.state, Source: FromBell}
	case a.state == fleet.Waiting || a.state == fleet.Ready:
		return fleet.Status{State: a.state, Source: FromSilence}
	case a.state == fleet.Working:
		return fleet.Status{State: a.state, Source: FromOutput}
	default:
		return fleet.Status{State: a.state}
	}
}
