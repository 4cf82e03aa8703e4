package daemon

import (
	"time"

	"director/fleet"
	"director/internal/api"
)

func (d *daemon) createMission(_ call, req api.MissionRequest) (api.Mission, error) {
	id := newID[fleet.MissionID]()
	m, err := d.ledger.change(func(f *fleet.Fleet) error { return f.CreateMission(id, req.Name, req.Why, time.Now()) })
	if err != nil {
		return api.Mission{}, err
	}
	return m.mission(id), nil
}

func (d *daemon) showMission(_ call, req api.MissionRef) (api.Mission, error) {
	m := d.ledger.now()
	mission, err := m.FindMission(req.Mission)
	if err != nil {
		return api.Mission{}, err
	}
	return m.mission(mission.ID), nil
}
