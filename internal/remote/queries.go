package remote

import (
	"context"
	"slices"
	"strings"
	"time"

	"director/internal/api"
	"director/internal/system/async"
)

const (
	// checkTimeout is how long a person waits to hear whether a host can be reached.
	checkTimeout = 5 * time.Second
	// firstTryTimeout is how long after the first try a status bar waits for a host.
	firstTryTimeout = 3 * time.Second
)

// Add saves a host, whether or not it can be reached now, and returns it as the first try found it.
func (hs *Hosts) Add(ctx context.Context, name, destination string) (api.Host, error) {
	defer hs.look()()
	if err := hs.add(name, destination); err != nil {
		return api.Host{}, err
	}
	return named(hs.check(ctx, name), name), nil
}

// Remove forgets a host, and changes nothing there.
func (hs *Hosts) Remove(name string) (api.Host, error) {
	was, _ := hs.list()
	return named(was, name), hs.remove(name)
}

func named(all []api.Host, name string) api.Host {
	if i := slices.IndexFunc(all, func(h api.Host) bool { return strings.EqualFold(h.Name, name) }); i >= 0 {
		return all[i]
	}
	return api.Host{Name: name}
}

// List returns the hosts as they are known, or with check as they are after another try at each.
func (hs *Hosts) List(ctx context.Context, check bool) []api.Host {
	done := hs.look()
	hs.group.Go(func(ctx context.Context) {
		async.Sleep(ctx, checkTimeout)
		done()
	})
	if check {
		return hs.check(ctx, "")
	}
	return hs.await(ctx, firstTryTimeout, func(all []api.Host, _ bool) bool {
		return !slices.ContainsFunc(all, func(h api.Host) bool { return h.State == api.Connecting && time.Since(h.Since) < firstTryTimeout })
	})
}

// Follow sends every host as it is, and again after each change, until the context ends.
func (hs *Hosts) Follow(ctx context.Context, send func([]api.HostUpdate) error) error {
	defer hs.look()()
	var sent map[string]api.Snapshot
	for {
		changed := hs.changed.Next()
		fleets, _ := hs.fleets()
		updates, next := []api.HostUpdate{}, map[string]api.Snapshot{}
		for _, f := range fleets {
			updates = append(updates, api.HostUpdate{Host: f.Host, Update: api.Diff(sent[f.Name], f.Snapshot)})
			next[f.Name] = f.Snapshot
		}
		if err := send(updates); err != nil {
			return err
		}
		select {
		case <-changed:
			sent = next
		case <-ctx.Done():
			return nil
		}
	}
}

// Sessions returns those of the connected hosts, named as in alerts, and the names of the other hosts.
func (hs *Hosts) Sessions() (sessions []api.Session, away []string) {
	fleets, _ := hs.fleets()
	for _, f := range fleets {
		if f.State == api.Connected {
			sessions = append(sessions, withHostName(f.Snapshot.Sessions, f.Name)...)
		} else {
			away = append(away, f.Name)
		}
	}
	return sessions, away
}

// Changed is closed at the next change to any host or its fleet.
func (hs *Hosts) Changed() <-chan struct{} { return hs.changed.Next() }

// look has each host's daemon started if it is not running, from now until done is called.
func (hs *Hosts) look() (done func()) {
	hs.onlookers.Add(1)
	return func() { hs.onlookers.Add(-1) }
}

// fleets is the last that was heard from each host, and whether a check is still under way.
func (hs *Hosts) fleets() (fleets []api.HostFleet, checking bool) {
	for _, p := range hs.all() {
		p.mu.Lock()
		fleets, checking = append(fleets, p.fleet), checking || p.checking
		p.mu.Unlock()
	}
	return fleets, checking
}

func (hs *Hosts) list() (all []api.Host, checking bool) {
	fleets, checking := hs.fleets()
	all = make([]api.Host, len(fleets))
	for i, f := range fleets {
		all[i] = f.Host
	}
	return all, checking
}

// check tries the hosts that are out of reach again: the named one, or else all.
func (hs *Hosts) check(ctx context.Context, name string) []api.Host {
	for _, p := range hs.all() {
		if name == "" || name == p.Name {
			p.check()
		}
	}
	return hs.await(ctx, checkTimeout, func(_ []api.Host, checking bool) bool { return !checking })
}

// await returns the hosts once they pass a test, or as they are after the timeout.
func (hs *Hosts) await(ctx context.Context, timeout time.Duration, test func(all []api.Host, checking bool) bool) []api.Host {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for {
		changed := hs.changed.Next()
		if all, checking := hs.list(); test(all, checking) || ctx.Err() != nil {
			return all
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
