package daemon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"director/internal/api"
	"director/internal/remote"
)

const (
	// checkPatience is how long a person waits to hear whether a host can be reached.
	checkPatience = 5 * time.Second
	// glancePatience is how long after the first try a status bar waits for a host.
	glancePatience = 3 * time.Second
)

// hosts is the other machines, of which this daemon only passes on what it hears.
type hosts struct {
	*remote.Hosts
	changed beacon
}

func (d *daemon) connectHosts() {
	d.hosts.Hosts = remote.New(d.life, d.home, remote.Events{Changed: d.hosts.changed.fire, Alert: d.tellPerson})
	_ = d.loadHosts() // The warning says so.
}

func (d *daemon) loadHosts() error {
	var warning string
	err := d.hosts.Load()
	if err != nil {
		warning = fmt.Sprintf("The list of hosts is not in force: %v.", err)
	}
	d.ledger.warn(aboutHosts, warning)
	return err
}

// personsRoutes take a host's word that it is the person who asks.
var personsRoutes = []string{string(api.Answer), string(api.Approve), string(api.Reject), string(api.Land), string(api.Trust)}

// passOn sends a request to its host, where every caller counts as the person.
func (d *daemon) passOn(w http.ResponseWriter, r *http.Request) {
	if d.callerOf(r) != "" && slices.Contains(personsRoutes, r.URL.Path) {
		refuse(w, errors.New("on another host, only the person answers a dialog, judges or lands a run, or trusts a repository: ask them"))
		return
	}
	d.hosts.ServeHTTP(w, r)
}

func (d *daemon) addHost(c call, req api.HostRequest) (api.Host, error) {
	defer d.hosts.Look()()
	if err := d.hosts.Add(req.Name, req.Destination); err != nil {
		return api.Host{}, err
	}
	return named(d.hosts.check(c, req.Name), req.Name), nil
}

func (d *daemon) removeHost(_ call, req api.HostRequest) (api.Host, error) {
	was, _ := d.hosts.list()
	return named(was, req.Name), d.hosts.Remove(req.Name)
}

func named(all []api.Host, name string) api.Host {
	if i := slices.IndexFunc(all, func(h api.Host) bool { return strings.EqualFold(h.Name, name) }); i >= 0 {
		return all[i]
	}
	return api.Host{Name: name}
}

func (d *daemon) listHosts(c call, req api.HostsRequest) ([]api.Host, error) {
	err := d.loadHosts()
	time.AfterFunc(checkPatience, d.hosts.Look())
	if req.Check && err != nil {
		return nil, err
	} else if req.Check {
		return d.hosts.check(c, ""), nil
	}
	return d.hosts.await(c, glancePatience, func(all []api.Host, _ bool) bool {
		return !slices.ContainsFunc(all, func(h api.Host) bool { return h.State == api.Connecting && time.Since(h.Since) < glancePatience })
	}), nil
}

func (hs *hosts) list() (all []api.Host, checking bool) {
	fleets, checking := hs.Fleets()
	all = make([]api.Host, len(fleets))
	for i, f := range fleets {
		all[i] = f.Host
	}
	return all, checking
}

func (hs *hosts) check(ctx context.Context, name string) []api.Host {
	hs.Check(name)
	return hs.await(ctx, checkPatience, func(_ []api.Host, checking bool) bool { return !checking })
}

// await returns the hosts once they pass a test, or as they are when patience runs out.
func (hs *hosts) await(ctx context.Context, patience time.Duration, test func(all []api.Host, checking bool) bool) []api.Host {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		changed := hs.changed.wait()
		if all, checking := hs.list(); test(all, checking) || ctx.Err() != nil {
			return all
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (d *daemon) hostUpdates(c call, _ api.None, send func([]api.HostUpdate) error) error {
	defer d.hosts.Look()()
	_ = d.loadHosts() // The warning says so.
	var sent map[string]api.Snapshot
	for {
		changed := d.hosts.changed.wait()
		fleets, _ := d.hosts.Fleets()
		updates, next := []api.HostUpdate{}, map[string]api.Snapshot{}
		for _, f := range fleets {
			updates, next[f.Name] = append(updates, api.HostUpdate{Host: f.Host, Update: api.Diff(sent[f.Name], f.Snapshot)}), f.Snapshot
		}
		if err := send(updates); err != nil {
			return err
		}
		select {
		case <-changed:
			sent = next
		case <-c.Done():
			return nil
		}
	}
}
