package daemon

import (
	"os"

	"director/internal/agent"
	"director/internal/api"
	"director/internal/system/build"
)

func (d *daemon) status(call, api.None) (api.DaemonStatus, error) {
	status := api.DaemonStatus{
		Running: true, PID: api.PID(os.Getpid()), TmuxPID: api.PID(d.terminals.KeeperServerPID()), Version: build.Version, Build: build.Current().String(),
		Socket: d.home.Socket(), Log: d.home.Log(),
	}
	for _, s := range d.ledger.Now().Sessions {
		if s.Live() {
			status.Sessions++
		}
	}
	return status, nil
}

func (d *daemon) fleet(call, api.None) (api.Snapshot, error) { return d.ledger.Now().Snapshot(), nil }

func (d *daemon) digest(_ call, req api.DigestRequest) (api.Digest, error) {
	return api.DigestOf(d.ledger.Now().Fleet, req.Since), nil
}

func (d *daemon) updates(c call, _ api.None, send func(api.Update) error) error {
	var sent api.Snapshot
	for state := range d.ledger.States(c) {
		if update := api.Diff(sent, state.Snapshot()); !update.Empty() {
			if err := send(update); err != nil {
				return err
			}
		}
		sent = state.Snapshot()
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

func (d *daemon) listAgents(_ call, req api.Environment) ([]api.Agent, error) {
	catalog, env := d.settings.Agents(), agent.Env(req.Env)
	byDefault, _ := catalog.Find(catalog.Default(d.settings.Config().DefaultAgent, env))
	agents := []api.Agent{}
	for _, p := range catalog.All() {
		if p.Name != agent.Command {
			path := p.Path(env)
			agents = append(agents, api.Agent{Name: p.Name, Title: p.Title, Path: path, Installed: path != "", Default: p == byDefault, Tested: p.Tested, Lacks: p.Lacking()})
		}
	}
	return agents, nil
}
