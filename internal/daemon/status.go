package daemon

import (
	"os"

	"director/internal/api"
	"director/internal/system/build"
)

func (d *daemon) status(call, api.None) (api.DaemonStatus, error) {
	status := api.DaemonStatus{
		Running: true, PID: os.Getpid(), Version: build.Version, Build: build.Current().String(),
		Socket: d.home.Socket(), Log: d.home.Log(),
	}
	if server := d.tmux.Process(); server.Alive() {
		status.TmuxPID = server.PID
	}
	for _, s := range d.ledger.Now().Sessions {
		if s.Live() {
			status.Sessions++
		}
	}
	return status, nil
}

func (d *daemon) fleet(call, api.None) (api.Snapshot, error) { return d.ledger.Now().Snapshot(), nil }

func (d *daemon) updates(c call, _ api.None, send func(api.Update) error) error {
	var sent api.Snapshot
	for m := range d.ledger.States(c) {
		if update := api.Diff(sent, m.Snapshot()); !update.Empty() {
			if err := send(update); err != nil {
				return err
			}
		}
		sent = m.Snapshot()
	}
	return nil
}

func (d *daemon) followAlerts(c call, req api.AlertRequest, send func(api.Alert) error) error {
	return d.alerts.Follow(c, req, send)
}

func (d *daemon) decline(_ call, alert api.Alert) (api.None, error) {
	d.alerts.Decline(alert)
	return api.None{}, nil
}
