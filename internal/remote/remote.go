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
)

// Events is what Hosts tells its owner. Neither may block.
type Events struct {
	// Changed follows each change to what Fleets returns.
	Changed func()
	// Alert tells of a host's sessions that turned red.
	Alert func(api.Alert)
}

// Hosts is the other machines, each watched for as long as its context lasts.
type Hosts struct {
	life   context.Context
	home   home.Home
	events Events
	// onlookers counts those who want the hosts' daemons running.
	onlookers atomic.Int32

	mu    sync.Mutex
	peers []*peer
}

// New connects to nothing until it is first used.
func New(ctx context.Context, h home.Home, events Events) *Hosts {
	return &Hosts{life: ctx, home: h, events: events}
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

// Add saves a host, whether or not it can be reached now.
func (hs *Hosts) Add(name, destination string) error {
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

// Remove forgets a host, and changes nothing there.
func (hs *Hosts) Remove(name string) error {
	return hs.edit(func(entries []entry) ([]entry, error) {
		i := indexOf(entries, name)
		if i < 0 {
			return nil, unknownHost(name)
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
		p := &peer{entry: e, home: hs.home, retry: make(chan struct{}, 1)}
		p.fleet.Host = api.Host{Name: e.Name, Destination: e.Destination, State: api.Connecting, Since: now()}
		p.life, p.stop = context.WithCancel(hs.life)
		hs.peers = append(hs.peers, p)
		go hs.watch(p)
	}
	for _, p := range old {
		if !slices.Contains(hs.peers, p) {
			p.stop()
		}
	}
	if !slices.Equal(old, hs.peers) {
		hs.events.Changed()
	}
}

func (hs *Hosts) all() []*peer {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return hs.peers
}

func (hs *Hosts) find(name string) (*peer, error) {
	for _, p := range hs.all() {
		if strings.EqualFold(p.Name, name) {
			return p, nil
		}
	}
	return nil, unknownHost(name)
}

// Fleets is the last that was heard from each host, and whether a Check is still under way.
func (hs *Hosts) Fleets() (fleets []api.HostFleet, checking bool) {
	for _, p := range hs.all() {
		p.mu.Lock()
		fleets, checking = append(fleets, p.fleet), checking || p.checking
		p.mu.Unlock()
	}
	return fleets, checking
}

// Check has the hosts that are out of reach tried again at once: the named one, or else all.
func (hs *Hosts) Check(name string) {
	for _, p := range hs.all() {
		if name == "" || name == p.Name {
			p.check()
		}
	}
}

// Look has each host's daemon started if it is not running, from now until done is called.
func (hs *Hosts) Look() (done func()) {
	hs.onlookers.Add(1)
	return func() { hs.onlookers.Add(-1) }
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
