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

func (d *daemon) removeWorktree(c call, req api.WorktreeRemoval) (api.Worktree, error) {
	state := d.ledger.Now()
	w, err := state.FindWorktree(req.Worktree, c.caller)
	if err != nil {
		return api.Worktree{}, err
	}
	_, err = d.runs.RemoveWorktree(w, req.Force)
	return api.WorktreeOf(state.Fleet, w), err
}

func (d *daemon) trust(c call, req api.TrustRequest) (api.RepositoryTrust, error) {
	return d.runs.Trust(c, c.caller, req)
}
