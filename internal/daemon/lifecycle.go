package daemon

import (
	"errors"
	"slices"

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
	if req.Team && req.Heir == "" {
		ended, err := d.endSessions(c, api.EndRequest{Sessions: []string{string(s.ID)}, Stop: true, Team: true, Reason: req.Reason})
		if i := slices.IndexFunc(ended, func(e api.Ended) bool { return e.Error != "" }); i >= 0 {
			err = errors.New(ended[i].Error)
		}
		if err != nil {
			return api.Session{}, err
		}
	} else if err := d.terminals.Stop(c, s, c.caller, stopReason(req.Reason)); err != nil {
		return api.Session{}, err
	}
	return d.ledger.Now().SessionView(s.ID), nil
}

func stopReason(typed string) string { return text.Clip(text.Line(typed), maxReason) }

func (d *daemon) endSessions(c call, req api.EndRequest) ([]api.Ended, error) {
	req.Reason = stopReason(req.Reason)
	return d.runs.End(c, c.caller, req)
}

func (d *daemon) prune(c call, req api.PruneRequest) (api.Pruning, error) {
	return d.runs.Prune(c, req), nil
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
