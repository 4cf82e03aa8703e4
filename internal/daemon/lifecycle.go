package daemon

import (
	"cmp"
	"slices"
	"sync"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

const maxReason = 200

func (d *daemon) spawn(c call, req api.SpawnRequest) (api.Session, error) {
	return d.runs.Spawn(c, c.caller, req)
}

func (d *daemon) stopSession(c call, req api.StopRequest) (api.Session, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	if req.Heir != "" {
		if _, err := d.changeSession(c, api.SessionChange{Session: string(s.ID), Heir: &req.Heir}); err != nil {
			return api.Session{}, err
		}
	}
	reason, state, stopping := text.Clip(text.Line(req.Reason), maxReason), d.ledger.Now(), []*fleet.Session{s}
	if req.Team && req.Heir == "" {
		// In one change, after which none of them can get another Worker, or be restarted.
		state = d.ledger.Record(func(f *fleet.Fleet) { stopping = f.RequestTeamStop(s.ID, c.caller, reason) })
	}
	for _, rank := range slices.Backward(state.Ranks(stopping)) {
		var ending sync.WaitGroup
		failures := make([]error, len(rank))
		for i, s := range rank {
			ending.Go(func() { failures[i] = d.terminals.Stop(c, s, c.caller, reason) })
		}
		ending.Wait()
		if err := cmp.Or(failures...); err != nil {
			return api.Session{}, err
		}
	}
	return d.ledger.Now().SessionView(s.ID), nil
}

func (d *daemon) restartSession(c call, req api.RestartRequest) (api.Session, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	return d.terminals.Restart(c, s, req)
}

func (d *daemon) restore(c call, req api.RestoreRequest, send func(api.Restored) error) error {
	return d.terminals.Restore(c, req, send)
}
