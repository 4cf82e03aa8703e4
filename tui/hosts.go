package tui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
)

// The messages of the two streams that hostSet.watch follows.
type (
	// snapshotMsg is the fleet of this machine.
	snapshotMsg struct{ snapshot api.Snapshot }
	// linkErrorMsg is why the stream of snapshots broke.
	linkErrorMsg struct{ err error }
	// hostsMsg is all the other machines.
	hostsMsg []api.HostFleet
	// hostsErrorMsg is why their stream broke.
	hostsErrorMsg struct{ err error }
)

var errHostRemoved = errors.New("it is no longer a host")

// hostSet is the hosts that the dashboard shows, and the board of their fleets.
type hostSet struct {
	client *api.Client
	now    func() time.Time
	// all starts with the primary host.
	all   []*host
	board board
}

// newHostSet returns the set of all hosts, or of only the named one.
func newHostSet(client *api.Client, only string, now func() time.Time) *hostSet {
	return &hostSet{client: client, now: now, all: []*host{newHost(client, only)}}
}

// primary is where new sessions start: this machine, or else the only host that is shown.
func (hs *hostSet) primary() *host { return hs.all[0] }

// watch follows the fleets. The daemon keeps the links to the other machines.
func (hs *hostSet) watch(r *runner) tea.Cmd {
	others := follow(r.ctx, func(received func()) {
		err := api.WatchHosts(r.ctx, hs.client, func(fleets []api.HostFleet) error {
			received()
			r.send(hostsMsg(fleets))
			return nil
		})
		r.send(hostsErrorMsg{err})
	})
	if !hs.primary().isLocal() {
		return others
	}
	silent := false
	return tea.Batch(others, follow(r.ctx, func(received func()) {
		err := hs.watchLocal(r, silent, received)
		silent = errors.Is(err, api.ErrNoAnswer)
		r.send(linkErrorMsg{err})
	}))
}

// A daemon is asked whether it is awake at this interval, and given this long to say so.
const (
	probeInterval = 3 * time.Second
	probeTimeout  = 2 * time.Second
)

// watchLocal returns why this machine's fleet is no longer current. A daemon that was silent is
// not probed until it speaks again, so that no requests pile up for it.
func (hs *hostSet) watchLocal(r *runner, wasSilent bool, received func()) error {
	var probing sync.WaitGroup
	defer probing.Wait()
	ctx, stop := context.WithCancelCause(r.ctx)
	defer stop(nil)
	probe := sync.OnceFunc(func() {
		probing.Go(func() {
			if api.AwaitSilence(ctx, hs.client, probeInterval, probeTimeout) {
				stop(api.ErrNoAnswer)
			}
		})
	})
	if !wasSilent {
		probe()
	}
	err := api.Watch(ctx, hs.client, func(snapshot api.Snapshot) error {
		probe()
		received()
		r.send(snapshotMsg{snapshot})
		return nil
	})
	return cmp.Or(context.Cause(ctx), err)
}

func (hs *hostSet) setLocal(snapshot api.Snapshot) {
	h := hs.primary()
	h.snapshot, h.loaded, h.linkErr = snapshot, true, nil
	hs.board = newBoard(hs.all)
}

func (hs *hostSet) setLocalError(err error) { hs.primary().setLinkError(err, hs.now()) }

func (hs *hostSet) setRemote(fleets []api.HostFleet) {
	primary := hs.primary()
	if !primary.isLocal() {
		if i := slices.IndexFunc(fleets, func(f api.HostFleet) bool { return f.Name == primary.Name }); i >= 0 {
			primary.update(fleets[i])
		} else {
			primary.setLinkError(errHostRemoved, hs.now())
		}
		hs.board = newBoard(hs.all)
		return
	}
	all := []*host{primary}
	for _, f := range fleets {
		h := newHost(hs.client, f.Name)
		if i := slices.IndexFunc(hs.all, func(known *host) bool { return known.Name == f.Name }); i >= 0 {
			h = hs.all[i]
		}
		h.update(f)
		all = append(all, h)
	}
	hs.all = all
	// Wait for this machine's sessions, so that the selection always starts on the same row.
	if primary.loaded {
		hs.board = newBoard(all)
	}
}

func (hs *hostSet) setRemoteError(err error) {
	for _, h := range hs.all {
		if !h.isLocal() {
			h.setLinkError(err, hs.now())
		}
	}
}

// linkWarnings says which hosts other than the primary cannot be reached, unless that was dismissed.
func (hs *hostSet) linkWarnings() []string {
	var warnings []string
	for _, h := range hs.all[1:] {
		if h.linkErr != nil && !h.errDismissed {
			warnings = append(warnings, h.linkWarning())
		}
	}
	return warnings
}

func (hs *hostSet) dismissLinkWarnings() {
	for _, h := range hs.all {
		h.errDismissed = h.linkErr != nil
	}
}
