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
	return d.successions.Succeed(c.caller, req)
}
