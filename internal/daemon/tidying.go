package daemon

import "director/internal/api"

func (d *daemon) updateBase(c call, req api.UpdateRequest) (api.BaseUpdate, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.BaseUpdate{}, err
	}
	return d.runs.UpdateBase(c, s, req.Env)
}

func (d *daemon) review(c call, req api.ReviewRequest) (api.Run, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Run{}, err
	}
	return d.runs.Review(c, d.sender(c), s, d.library.FirstPrompt(s), req)
}

func (d *daemon) finishMission(c call, req api.FinishRequest) (api.Finish, error) {
	m, err := d.ledger.Now().FindMission(req.Mission, c.caller)
	if err != nil {
		return api.Finish{}, err
	}
	return d.runs.Finish(c, c.caller, m.ID, req.Yes)
}
