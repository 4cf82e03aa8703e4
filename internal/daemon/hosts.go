package daemon

import (
	"fmt"

	"director/internal/api"
	"director/internal/ledger"
)

const aboutHosts ledger.Topic = "hosts"

// loadHosts shows an error as a warning too, so most callers can ignore it.
func (d *daemon) loadHosts() error {
	var warning string
	err := d.hosts.Load()
	if err != nil {
		warning = fmt.Sprintf("The list of hosts is not in force: %v.", err)
	}
	d.ledger.Warn(aboutHosts, warning)
	return err
}

func (d *daemon) addHost(c call, req api.HostRequest) (api.Host, error) {
	return d.hosts.Add(c, req.Name, req.Destination)
}

func (d *daemon) removeHost(_ call, req api.HostRequest) (api.Host, error) {
	return d.hosts.Remove(req.Name)
}

func (d *daemon) listHosts(c call, req api.HostsRequest) ([]api.Host, error) {
	if err := d.loadHosts(); err != nil && req.Check {
		return nil, err
	}
	return d.hosts.List(c, req.Check), nil
}

func (d *daemon) hostUpdates(c call, _ api.None, send func([]api.HostUpdate) error) error {
	_ = d.loadHosts()
	return d.hosts.Follow(c, send)
}
