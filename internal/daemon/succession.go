package daemon

import (
	"time"

	"director/fleet"
	"director/internal/api"
)

func (d *daemon) decide(c call, req api.DecisionRequest) (api.Mission, error) {
	return d.editMission(c, req.Mission, func(f *fleet.Fleet, id fleet.MissionID) error { return f.Decide(id, req.Text, c.caller, time.Now()) })
}

func (d *daemon) succeed(c call, req api.SuccessionRequest) (api.Session, error) {
	// As for a team's spawn, since an agent may keep its login from the commands that it runs.
	if s := d.ledger.Now().Sessions[c.caller]; s != nil && s.Process.Agent {
		req.Env = d.runs.EnvOf(s)
	}
	return d.successions.Succeed(c.caller, req)
}
