// Package remote reaches the fleets of other machines through the system's ssh.
//
// This machine's daemon keeps one link to each host, which every dashboard and command here shares.
// At its far end runs a bridge to the daemon there, which stays the only authority on its sessions.
package remote

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"director/internal/api"
	"director/internal/home"
	"director/internal/system/async"
)

// Hosts is the other machines. This one only passes on what it hears from them.
type Hosts struct {
	home home.Home
	// alert is given each host's alerts. It must not block.
	alert func(api.Alert)
	group *async.Group
	// changed fires after each change to what fleets returns.
	changed async.Event
	// onlookers counts those who want the hosts' daemons running.
	onlookers atomic.Int32

	mu    sync.Mutex
	peers []*peer
}

// New connects to nothing until Load is called.
func New(h home.Home, alert func(api.Alert)) *Hosts {
	return &Hosts{home: h, alert: alert, group: async.NewGroup(context.Background())}
}

// Run returns when the context has ended and every link is closed.
func (hs *Hosts) Run(ctx context.Context) {
	<-ctx.Done()
	hs.group.Stop()
}

// Load brings the hosts in step with their file. After an error they are as they were.
func (hs *Hosts) Load() error {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	entries, err := readEntries(hs.home)
	if err == nil {
		hs.adopt(entries)
	}
	return err
}

func (hs *Hosts) add(name, destination string) error {
	added := entry{name, destination}
	if err := added.check(); err != nil {
		return &api.Error{Message: err.Error(), Usage: true}
	}
	return hs.edit(func(entries []entry) ([]entry, error) {
		if i := indexOf(entries, name); i >= 0 {
			return nil, fmt.Errorf("there is already a host %s, at %s: remove it first, or choose another name", entries[i].Name, entries[i].Destination)
		}
		return append(entries, added), nil
	})
}

func (hs *Hosts) remove(name string) error {
	return hs.edit(func(entries []entry) ([]entry, error) {
		i := indexOf(entries, name)
		if i < 0 {
			return nil, unknownHost(entries, name)
		}
		return slices.Delete(entries, i, i+1), nil
	})
}

func (hs *Hosts) edit(change func([]entry) ([]entry, error)) error {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	entries, err := readEntries(hs.home)
	if err == nil {
		entries, err = change(entries)
	}
	if err == nil {
		err = writeEntries(hs.home, entries)
	}
	if err == nil {
		hs.adopt(entries)
	}
	return err
}

// adopt keeps the links of the hosts that stay.
func (hs *Hosts) adopt(entries []entry) {
	old := hs.peers
	hs.peers = nil
	for _, e := range entries {
		if i := slices.IndexFunc(old, func(p *peer) bool { return p.entry == e }); i >= 0 {
			hs.peers = append(hs.peers, old[i])
			continue
		}
		p := &peer{entry: e, home: hs.home, group: hs.group, retry: make(chan struct{}, 1)}
		p.fleet.Host = api.Host{Name: e.Name, Destination: e.Destination, State: api.Connecting, Since: now()}
		p.ctx, p.stop = context.WithCancel(hs.group.Context())
		hs.peers = append(hs.peers, p)
		hs.group.Go(func(context.Context) { hs.watch(p) })
	}
	for _, p := range old {
		if !slices.Contains(hs.peers, p) {
			p.stop()
		}
	}
	if !slices.Equal(old, hs.peers) {
		hs.changed.Fire()
	}
}

func (hs *Hosts) all() []*peer {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return hs.peers
}

func (hs *Hosts) find(name string) (*peer, error) {
	var others []entry
	for _, p := range hs.all() {
		if strings.EqualFold(p.Name, name) {
			return p, nil
		}
		others = append(others, p.entry)
	}
	return nil, unknownHost(others, name)
}

// ServeHTTP passes a request to the host that it is for.
func (hs *Hosts) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, merged := api.HostOf(r)
	p, err := hs.find(name)
	if err != nil {
		refuse(w, err)
		return
	}
	relay(crossing{peer: p, merged: merged})(w, r)
}
