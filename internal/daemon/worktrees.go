package daemon

import "director/internal/api"

func (d *daemon) showChanges(c call, req api.ChangesRequest) (api.Changes, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Changes{}, err
	}
	return d.runs.Changes(c, s, req)
}

func (d *daemon) listWorktrees(call, api.None) ([]api.Worktree, error) {
	state, views := d.ledger.Now(), []api.Worktree{}
	for _, w := range state.Grove() {
		views = append(views, api.WorktreeOf(state.Fleet, w))
	}
	return views, nil
}

func (d *daemon) showWorktree(c call, req api.WorktreeRef) (api.WorktreeDetail, error) {
	w, err := d.ledger.Now().FindWorktree(req.Worktree, c.caller)
	if err != nil {
		return api.WorktreeDetail{}, err
	}
	return d.runs.Survey(c, w), nil
}

func (d *daemon) removeWorktree(c call, req api.WorktreeRemoval) (api.RemovedWorktree, error) {
	state := d.ledger.Now()
	w, err := state.FindWorktree(req.Worktree, c.caller)
	if err != nil {
		return api.RemovedWorktree{}, err
	}
	removal, err := d.runs.RemoveWorktree(w, req.Force)
	return api.RemovedWorktree{Worktree: api.WorktreeOf(state.Fleet, w), Removal: removal}, err
}

func (d *daemon) removeSession(c call, req api.RemoveRequest) (api.RemovedSession, error) {
	state, s, err := d.find(c, req.Session)
	if err != nil {
		return api.RemovedSession{}, err
	}
	removal, err := d.runs.RemoveSession(s, req)
	return api.RemovedSession{Session: state.SessionView(s.ID), Removal: removal}, err
}

func (d *daemon) trust(c call, req api.TrustRequest) (api.RepositoryTrust, error) {
	return d.runs.Trust(c, c.caller, req)
}

func (d *daemon) showTrust(c call, req api.TrustRequest) (api.RepositoryTrust, error) {
	return d.runs.ShowTrust(c, req.Dir)
}
