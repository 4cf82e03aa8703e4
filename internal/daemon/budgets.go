package daemon

import (
	"director/fleet"
	"director/internal/api"
)

func (d *daemon) setBudget(c call, req api.BudgetRequest) (api.Mission, error) {
	limit, err := fleet.ParseBudget(req.Budget)
	if err != nil {
		return api.Mission{}, api.Usage(err)
	}
	return d.editMission(c, req.Mission, func(f *fleet.Fleet, id fleet.MissionID) error {
		f.SetBudget(id, limit)
		return nil
	})
}
