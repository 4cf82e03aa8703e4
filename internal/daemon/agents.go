package daemon

import (
	"director/internal/agent"
	"director/internal/api"
)

func (d *daemon) listAgents(_ call, req api.Environment) ([]api.Agent, error) {
	catalog, env := d.settings.Agents(), agent.Env(req.Env)
	byDefault, _ := catalog.Find(catalog.Default(d.settings.Config().DefaultAgent, env))
	agents := []api.Agent{}
	for _, p := range catalog.All() {
		if p.Name != agent.Command {
			path := p.Path(env)
			agents = append(agents, api.Agent{Name: p.Name, Title: p.Title, Path: path, Installed: path != "", Default: p == byDefault})
		}
	}
	return agents, nil
}
