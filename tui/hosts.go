package tui

import (
	"errors"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/home"
	"director/internal/system/async"
	"director/internal/system/proc"
)

// The messages that hostSet.watch sends.
type (
	// snapshotMsg is the fleet of this machine.
	snapshotMsg struct{ snapshot api.Snapshot }
	// linkErrorMsg is why the stream of snapshots broke.
	linkErrorMsg struct{ err error }
	// suspendedMsg says whether this machine's daemon is suspended.
	suspendedMsg bool
	// hostsMsg is all the other machines.
	hostsMsg []api.HostFleet
	// hostsErrorMsg is why their stream broke.
	hostsErrorMsg struct{ err error }
)

var (
	errHostRemoved = errors.New("it is no longer a host")
	errSuspended   = errors.New("it is suspended")
)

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
func (hs *hostSet) watch(r *runner, fleetHome home.Home) tea.Cmd {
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
	return tea.Batch(others, watchSuspension(r, fleetHome), follow(r.ctx, func(received func()) {
		err := api.Watch(r.ctx, hs.client, func(snapshot api.Snapshot) error {
			received()
			r.send(snapshotMsg{snapshot})
			return nil
		})
		r.send(linkErrorMsg{err})
	}))
}

// suspensionCheck is how often the dashboard looks whether the daemon is suspended. Nothing tells
// of that, and its stream only goes quiet.
const suspensionCheck = 3 * time.Second

func watchSuspension(r *runner, fleetHome home.Home) tea.Cmd {
	return func() tea.Msg {
		var daemon proc.Process
		for was := false; async.Sleep(r.ctx, suspensionCheck); {
			if !daemon.Alive() {
				daemon, _ = proc.Find(fleetHome.DaemonPID())
			}
			if is := daemon.Suspended(); is != was {
				r.send(suspendedMsg(is))
				was = is
			}
		}
		return nil
	}
}

func (hs *hostSet) setSuspended(suspended bool) {
	if suspended {
		hs.setLocalError(errSuspended)
	} else if h := hs.primary(); errors.Is(h.linkErr, errSuspended) {
		h.linkErr = nil
	}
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
